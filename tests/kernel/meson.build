# Loads a module, prints a result and ends in one of several ways.
cache_user = executable('cache-user', 'cache_user.cpp', dependencies: [clbuf_dep, os_dep, threads], override_options: test_options)

test_suites += {
  'kernel': {'sources': files('guard_test.cpp', 'launch_test.cpp', 'old_code_test.cpp', 'typed_test.cpp', 'types_test.cpp'),
    'dependencies': [opencl]},
  'module': {'sources': files('cache_test.cpp', 'reload_test.cpp', 'source_test.cpp'), 'depends': cache_user},
}
