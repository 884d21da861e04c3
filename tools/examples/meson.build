# Each runs from the project's root with no arguments, and exits with 0 only if its results are right.
core_examples = ['first_kernel', 'primitives']
mesh_examples = ['compare_scans', 'mesh_queries']

examples = {}
if not tools_option.disabled()
  foreach name : core_examples + (get_option('mesh') ? mesh_examples : [])
    examples += {name: executable(name, name + '.cpp',
      dependencies: name in core_examples ? clbuf_dep : mesh_dep, override_options: ['optimization=0'])}
  endforeach
endif
