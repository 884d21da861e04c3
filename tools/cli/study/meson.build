cli_frontend += files('json_reports.cpp', 'options.cpp')
cli_sources += files(
  'average.cpp',
  'batch.cpp',
  'batch_report.cpp',
  'journal.cpp',
  'matrix.cpp',
  'matrix_picture.cpp',
  'scan_report.cpp',
  'similar_order.cpp',
  'symmetry.cpp',
)
