test_suites += {'image': {'sources': files('image_test.cpp', 'launch_test.cpp', 'pool_test.cpp'), 'dependencies': opencl}}
