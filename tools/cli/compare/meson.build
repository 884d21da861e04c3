png = dependency('libpng', include_type: 'system')

cli_frontend += files('options.cpp', 'report.cpp')
cli_sources += files(
  'batch.cpp',
  'canvas.cpp',
  'colour_map.cpp',
  'compare.cpp',
  'heat_map.cpp',
  'progress_bar.cpp',
  'vertex_files.cpp',
)
