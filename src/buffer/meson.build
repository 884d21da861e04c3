core_sources += files('allocation.cpp', 'async.cpp', 'buffer.cpp', 'checks.cpp', 'handles.cpp', 'mapping.cpp',
  'mirror.cpp', 'pinned.cpp', 'strided.cpp', 'transfers.cpp', 'view.cpp')
