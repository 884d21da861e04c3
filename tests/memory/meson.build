test_suites += {'memory': {'sources': files('pool_test.cpp')}}
