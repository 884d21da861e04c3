core_sources += files('geometry.cpp', 'launch.cpp', 'matching.cpp', 'module.cpp', 'program.cpp', 'signature.cpp', 'source.cpp')
core_sources += custom_target('builtin_kernels',
  output: 'builtin_kernels.cpp',
  depfile: 'builtin_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::detail::builtin_kernels', '--only', 'clbuf', '--depfile', '@DEPFILE@'])
core_sources += files('appending.cpp')
