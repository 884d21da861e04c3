project('app', 'cpp', default_options: ['cpp_std=c++20'])

clbuf = dependency('clbuf', fallback: 'clbuf', default_options: ['mesh=false'])
kernels = custom_target('kernels', output: 'kernels.cpp', depfile: 'kernels.d',
  command: [find_program('clbuf-embed'), meson.current_source_dir() / 'cl', '@OUTPUT@', 'app_kernels',
    '--depfile', '@DEPFILE@'])
executable('app', 'app.cpp', kernels, dependencies: clbuf)
