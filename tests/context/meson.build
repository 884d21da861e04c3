core_tests += files('context_test.cpp', 'interrupt_test.cpp', 'profile_test.cpp', 'queue_test.cpp', 'waiting_test.cpp')

# Without optimisation, OpenCL-CLHPP's inline functions stay symbols that a static link could merge. A debug build
# (see tools/sanitize) has them in the library too.
test_suites += {'embedding': {'sources': files('embedding_test.cpp'), 'dependencies': [opencl,
  declare_dependency(compile_args: '-DCLBUF_HAS_MESH=@0@'.format(get_option('mesh').to_int()))]}}
