mesh_sources += files(
  'bodies.cpp',
  'device_mesh.cpp',
  'inside.cpp',
  'linking.cpp',
  'normals.cpp',
  'orientation.cpp',
  'rings.cpp',
  'survey.cpp',
  'topology.cpp',
  'upload.cpp',
)
