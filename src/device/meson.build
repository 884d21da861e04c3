core_sources += files('allow_list.cpp', 'callbacks.cpp', 'discovery.cpp', 'events.cpp', 'lane.cpp', 'lanes.cpp', 'profiler.cpp',
  'selection.cpp', 'trace.cpp')
