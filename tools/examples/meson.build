# Each runs from the project's root with no arguments, and exits with 0 only if its results are right.
core_examples = ['buffers', 'devices', 'host_opencl', 'first_kernel', 'primitives', 'distance_field']
mesh_examples = ['compare_scans', 'convert_mesh', 'mesh_queries', 'smooth_mesh']

if not tools_option.disabled()
  foreach name : core_examples + (get_option('mesh') ? mesh_examples : [])
    examples += {name: executable(name, name + '.cpp',
      dependencies: [name in core_examples ? clbuf_dep : mesh_dep, name == 'host_opencl' ? opencl : []],
      override_options: ['optimization=0'])}
  endforeach

  app_kernels = custom_target(output: 'app_kernels.cpp', depfile: 'app_kernels.d',
    command: [embed, meson.current_source_dir(), '@OUTPUT@', 'app::kernels', '--depfile', '@DEPFILE@'])
  examples += {'kernels': executable('kernels', 'kernels.cpp',
    link_with: static_library('app-kernels', app_kernels, dependencies: clbuf_dep),
    dependencies: clbuf_dep, override_options: ['optimization=0'])}
endif
