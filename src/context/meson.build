core_sources += files('commands.cpp', 'context.cpp', 'engine.cpp', 'queue.cpp', 'report.cpp', 'storage.cpp', 'submitter.cpp')
