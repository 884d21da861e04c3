png = dependency('libpng', include_type: 'system')

cli_frontend += files('options.cpp', 'report.cpp')
cli_sources += files(
  'batch.cpp',
  'canvas.cpp',
  'colour_map.cpp',
  'compare.cpp',
  'heat_map.cpp',
  'job.cpp',
  'vertex_files.cpp',
)
