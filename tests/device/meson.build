# A program of its own, because it needs to know which devices are in use.
test_suites += {'device': {'sources': files('selection_test.cpp'), 'env': {'POCL_DEVICES': 'pthread pthread'}}}
