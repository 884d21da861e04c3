core_sources += custom_target('algorithm_kernels',
  output: 'algorithm_kernels.cpp',
  depfile: 'algorithm_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::detail::primitive_kernels', '--only', 'algorithm', '--depfile', '@DEPFILE@'])
core_sources += files('checks.cpp', 'compact.cpp', 'gather_scatter.cpp', 'histogram.cpp', 'known_answers.cpp',
  'operators.cpp', 'programs.cpp', 'reduce.cpp', 'reduce_by_key.cpp', 'reduce_kernel.cpp', 'scan.cpp',
  'select_ranks.cpp', 'self_test.cpp', 'sort.cpp', 'sort_serial.cpp', 'sort_tiled.cpp', 'tuning.cpp')
