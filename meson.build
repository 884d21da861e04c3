project('clbuf', 'cpp',
  version: '0.2.0',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'buildtype=release', 'default_library=static'])

cpp = meson.get_compiler('cpp')
on_windows = host_machine.system() == 'windows'
add_project_arguments(cpp.get_supported_arguments('-Wshadow', '-Wconversion', '-Wno-sign-conversion',
  # Options are aggregates, and callers name only the fields that they change.
  '-Wno-missing-field-initializers'), language: 'cpp')
if on_windows
  add_project_arguments('-DNOMINMAX', '-DWIN32_LEAN_AND_MEAN',
    # MSVC reads sources as UTF-8, and either compiler fits a large file into an object, only when asked.
    cpp.get_supported_arguments('/utf-8', '/bigobj', '-Wa,-mbig-obj'), language: 'cpp')
endif
if cpp.get_id() == 'gcc' and cpp.version().version_compare('>= 13')
  # It takes a reference into a context's cache for one into the temporary Context handle.
  add_project_arguments('-Wno-dangling-reference', language: 'cpp')
endif

opencl = dependency('OpenCL', include_type: 'system')
spdlog = dependency('spdlog', include_type: 'system')
# spdlog's own flags cover fmt, which words the error messages.
threads = dependency('threads')

embed = find_program('tools/clbuf-embed')
meson.override_find_program('clbuf-embed', embed)
# A wheel has no use for what C++ programs build against.
installs_libraries = not get_option('wheel')
if installs_libraries
  install_data('tools/clbuf-embed', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
endif

subdir('src')
subdir('tools')
subdir('src/python')
subdir('tests')
