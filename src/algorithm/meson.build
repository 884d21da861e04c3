core_sources += custom_target('algorithm_kernels',
  output: 'algorithm_kernels.cpp',
  depfile: 'algorithm_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::algorithm_kernels', '--only', 'algorithm', '--depfile', '@DEPFILE@'])
