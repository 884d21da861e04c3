core_sources += files('image_formats.cpp', 'pinned_pool.cpp', 'pool.cpp', 'slab.cpp', 'slab_sources.cpp', 'stager.cpp',
  'sub_buffers.cpp', 'thread_pool.cpp')
