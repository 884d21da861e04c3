test_suites += {'device': {'sources': files('selection_test.cpp'), 'env': {'POCL_DEVICES': 'pthread pthread'}}}
