core_sources += files('allow_list.cpp', 'callbacks.cpp', 'discovery.cpp', 'events.cpp', 'interrupt.cpp', 'ordered_queue.cpp',
  'profiler.cpp', 'queue_set.cpp', 'quirks.cpp', 'selection.cpp', 'trace.cpp', 'verdicts.cpp')
