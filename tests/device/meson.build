core_tests += files('selection_test.cpp')
