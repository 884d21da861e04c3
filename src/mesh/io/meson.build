mesh_sources += files(
  'mesh_builder.cpp',
  'obj.cpp',
  'off.cpp',
  'ply.cpp',
  'ply_header.cpp',
  'polygon.cpp',
  'read.cpp',
  'scanner.cpp',
  'soup_builder.cpp',
  'stl.cpp',
  'threads.cpp',
)
