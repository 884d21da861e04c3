mesh_sources += files(
  'geometry.cpp',
  'mesh_builder.cpp',
  'obj.cpp',
  'off.cpp',
  'orientation.cpp',
  'ply.cpp',
  'ply_header.cpp',
  'polygon.cpp',
  'read.cpp',
  'scanner.cpp',
  'stl.cpp',
  'topology.cpp',
)
