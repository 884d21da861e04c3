mesh_sources += files(
  'align.cpp',
  'batch.cpp',
  'batch_points.cpp',
  'compare.cpp',
  'device_work.cpp',
  'measurable.cpp',
  'normals.cpp',
  'sampling.cpp',
  'statistics.cpp',
  'surface.cpp',
  'transform.cpp',
)
