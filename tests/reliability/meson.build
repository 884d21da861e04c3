statics_at_exit = executable('statics-at-exit', 'statics_at_exit.cpp',
  cpp_args: '-DCLBUF_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: clbuf_dep, override_options: test_options)

test_suites += {'reliability': {'sources': files('lifetime_test.cpp', 'model_test.cpp', 'threads_test.cpp'),
  'dependencies': opencl, 'env': {'CLBUF_STATICS_AT_EXIT': statics_at_exit.full_path()}, 'depends': statics_at_exit}}
