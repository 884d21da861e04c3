mesh_sources += files(
  'bodies.cpp',
  'cloud_normals.cpp',
  'device_mesh.cpp',
  'inside.cpp',
  'known_answers.cpp',
  'linking.cpp',
  'normals.cpp',
  'orientation.cpp',
  'rings.cpp',
  'survey.cpp',
  'topology.cpp',
  'upload.cpp',
)
