# The command, the tests and the benchmarks all start processes, so it is compiled once for them.
os_dep = dependency('', required: false)
if cpp.has_header('boost/version.hpp', required: tools_option.enabled() or get_option('tests').enabled())
  utf8_paths = on_windows and cpp.get_id() == 'gcc' ? ['-include' + (meson.current_source_dir() / 'utf8_paths.hpp')] : []
  os_dep = declare_dependency(include_directories: include_directories('..'), compile_args: utf8_paths,
    link_with: static_library('os', 'process.cpp', on_windows ? 'program_windows.cpp' : 'program_posix.cpp',
      cpp_args: utf8_paths, dependencies: [threads, on_windows ? cpp.find_library('ws2_32') : []],
      override_options: ['optimization=0'], build_by_default: false))
endif
