# A program of its own, because it replaces OpenCL's entry points.
if get_option('mesh')
  test_suites += {'drivers': {'sources': files('mock_driver.cpp', 'limits_test.cpp', 'quirks_test.cpp',
    'self_test.cpp'),
    'dependencies': [mesh_dep, opencl, dependency('dl')]}}
endif
