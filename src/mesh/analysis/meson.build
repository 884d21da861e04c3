mesh_sources += files(
  'align.cpp',
  'compare.cpp',
  'direction.cpp',
  'maximum_search.cpp',
  'meter.cpp',
  'pieces.cpp',
  'pieced_solid.cpp',
  'region.cpp',
  'sampler.cpp',
  'statistics.cpp',
  'surface.cpp',
)
