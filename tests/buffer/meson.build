core_tests += files('append_test.cpp', 'buffer_test.cpp', 'mapping_test.cpp', 'mirror_test.cpp', 'transfer_test.cpp',
  'untyped_test.cpp', 'view_test.cpp')
