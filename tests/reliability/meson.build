core_tests += files('lifetime_test.cpp', 'model_test.cpp', 'os_test.cpp', 'threads_test.cpp')
if not on_windows
  core_tests += files('guest_test.cpp')
endif

statics_at_exit = executable('statics-at-exit', 'statics_at_exit.cpp',
  cpp_args: '-DCLBUF_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [clbuf_dep, os_dep], override_options: test_options)

# These change the whole process: its OpenCL entry points, and its locale.
if can_mock_opencl
  test_suites += {'faults': {'sources': files('fault_test.cpp', 'faulty_driver.cpp', 'locale_test.cpp',
    'pressure_test.cpp'),
    'dependencies': [mesh_dep, opencl, test_json, dl], 'env': {'POCL_DEVICES': 'pthread basic'}}}
endif
