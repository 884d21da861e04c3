core_tests += files('pool_test.cpp')
