test_suites += {'kernel': {'sources': files('launch_test.cpp')}}
