cli_frontend += files('options.cpp')
cli_sources += files(
  'array.cpp',
  'array_report.cpp',
  'check.cpp',
  'input.cpp',
  'literals.cpp',
  'npy.cpp',
  'run.cpp',
  'runner.cpp',
  'sweep.cpp',
  'trial.cpp',
  'values.cpp',
  'worker.cpp',
)
