pkgconfig = import('pkgconfig')
public_headers = include_directories('../include')
private_headers = include_directories('.')
kernel_folder = meson.project_source_root() / 'cl'

# Users of a DLL must declare its names as imports.
api_arguments = on_windows and get_option('default_library') != 'static' ? ['-DCLBUF_DLL'] : []
core_settings = {
  'include_directories': [public_headers, private_headers],
  'cpp_args': [api_arguments, '-DCLBUF_BUILDING_CORE'],
  'gnu_symbol_visibility': 'inlineshidden',
  'dependencies': [opencl, spdlog, threads],
}

core_sources = []
foreach layer : ['os', 'base', 'device', 'memory', 'context', 'buffer', 'image', 'kernel', 'algorithm']
  subdir(layer)
endforeach

clbuf_library = library('clbuf', core_sources, objects: os_objects, kwargs: core_settings,
  version: meson.project_version(),
  install: installs_libraries)
clbuf_dep = declare_dependency(link_with: clbuf_library, include_directories: public_headers,
  compile_args: api_arguments)
meson.override_dependency('clbuf', clbuf_dep)
if installs_libraries
  pkgconfig.generate(clbuf_library, extra_cflags: api_arguments,
    description: 'Typed, pooled OpenCL buffers and checked kernel launches')
  install_subdir('../include/clbuf', install_dir: get_option('includedir'),
    exclude_directories: get_option('mesh') ? [] : ['mesh'], exclude_files: get_option('mesh') ? [] : ['mesh.hpp'])
endif

if get_option('mesh')
  subdir('mesh')
endif
