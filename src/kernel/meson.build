core_sources += files('appending.cpp', 'cache_entry.cpp', 'compiler_input.cpp', 'computed_names.cpp',
  'declarations.cpp', 'describe.cpp', 'diagnostics.cpp', 'geometry.cpp', 'guard.cpp', 'image_arguments.cpp',
  'launch.cpp', 'macros.cpp', 'margin_values.cpp', 'matching.cpp', 'module.cpp', 'private_memory.cpp', 'program.cpp',
  'program_cache.cpp', 'recipe.cpp', 'reload.cpp', 'signature.cpp', 'source_files.cpp', 'source_lines.cpp',
  'state.cpp', 'type_probe.cpp')
core_sources += custom_target('builtin_kernels',
  output: 'builtin_kernels.cpp',
  depfile: 'builtin_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::detail::builtin_kernels', '--only', 'clbuf', '--depfile', '@DEPFILE@'])
