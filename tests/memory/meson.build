core_tests += files('churn_test.cpp', 'compaction_test.cpp', 'pool_test.cpp')
