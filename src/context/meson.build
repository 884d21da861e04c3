core_sources += files('build_settings.cpp', 'commands.cpp', 'context.cpp', 'engine.cpp', 'fills.cpp',
  'queue.cpp', 'report.cpp', 'storage.cpp', 'submitter.cpp')
