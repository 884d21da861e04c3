test_suites += {}
