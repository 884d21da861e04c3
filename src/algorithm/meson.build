core_sources += custom_target('algorithm_kernels',
  output: 'algorithm_kernels.cpp',
  depfile: 'algorithm_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::algorithm_kernels', '--only', 'algorithm', '--depfile', '@DEPFILE@'])
core_sources += files('checks.cpp', 'compact.cpp', 'histogram.cpp', 'host_flags.cpp', 'permute.cpp', 'permute_binned.cpp',
  'programs.cpp', 'reduce.cpp', 'reduce_by_key.cpp', 'reduce_program.cpp', 'scan.cpp', 'select_ranks.cpp',
  'sort.cpp', 'sort_serial.cpp', 'sort_tiled.cpp', 'tuning.cpp')
