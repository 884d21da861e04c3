cli_frontend += files('options.cpp')
cli_sources += files(
  'batch.cpp',
  'batch_report.cpp',
  'journal.cpp',
  'matrix.cpp',
  'matrix_picture.cpp',
  'scan_report.cpp',
  'similar_order.cpp',
)
