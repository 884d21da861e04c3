core_sources += files('allocator.cpp', 'build_settings.cpp', 'context.cpp', 'engine.cpp', 'evacuation.cpp', 'fills.cpp',
  'queue.cpp', 'report.cpp', 'storage.cpp', 'submitter.cpp', 'transfers.cpp')
