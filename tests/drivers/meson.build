# A program of its own, because it replaces OpenCL's entry points.
if can_mock_opencl
  test_suites += {'drivers': {'sources': files('mock_driver.cpp', 'limits_test.cpp', 'quirks_test.cpp',
    'self_test.cpp'),
    'dependencies': [mesh_dep, opencl, dl], 'env': {'POCL_DEVICES': 'pthread pthread'}}}
endif
