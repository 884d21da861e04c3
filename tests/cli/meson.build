if is_disabler(cli)
  subdir_done()
endif

# What any suite that runs the command needs.
runs_cli = {'dependencies': json, 'env': {'CLBUF_COMMAND': cli.full_path()}, 'depends': cli}
test_suites += {'cli-devices': runs_cli + {'sources': files('devices_test.cpp')}}
if get_option('mesh')
  # A mesh command loads a dozen modules, which takes longer than its work unless they are cached.
  runs_mesh_cli = runs_cli + {'env': runs_cli['env'] + {'CLBUF_CACHE_DIR': meson.current_build_dir() / 'modules'}}
  test_suites += {'cli-convert': runs_cli + {'sources': files('convert_test.cpp'), 'dependencies': []}}
  test_suites += {'cli-compare': runs_mesh_cli + {
    'sources': files('align_test.cpp', 'compare_test.cpp', 'inspection_test.cpp', 'outputs_test.cpp'),
    'dependencies': [json, png, mesh_dep]}}
  test_suites += {'cli-curvature': runs_mesh_cli + {'sources': files('curvature_test.cpp'), 'dependencies': mesh_dep}}
  subdir('study')
endif
subdir('kernel')
