npy_sources = declare_dependency(
  sources: files('../../../tools/cli/kernel/array.cpp', '../../../tools/cli/kernel/array_report.cpp',
    '../../../tools/cli/kernel/counts.cpp', '../../../tools/cli/kernel/npy.cpp', '../../../tools/cli/kernel/png.cpp'),
  include_directories: include_directories('../../../tools/cli'),
  compile_args: cli_arguments,
  dependencies: [json, png, spdlog])

test_suites += {'cli-kernel': runs_cli + {
  'sources': files('check_test.cpp', 'faults_test.cpp', 'npy_test.cpp', 'run_test.cpp', 'values_test.cpp',
    'walkthrough_test.cpp', 'watch_test.cpp'),
  'dependencies': npy_sources,
}}
