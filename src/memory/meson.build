core_sources += files('crew.cpp', 'pinned_pool.cpp', 'pool.cpp', 'slab.cpp', 'slab_sources.cpp', 'stager.cpp',
  'sub_buffer_keeper.cpp', 'sub_buffers.cpp')
