tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
# Debian's doctest has no pkg-config file, and needs only its header.
has_doctest = not tests_option.disabled() and cpp.has_header('doctest/doctest.h', required: tests_option)
test_json = dependency('nlohmann_json', include_type: 'system', required: tests_option)
if not has_doctest or not test_json.found() or not os_dep.found()
  subdir_done()
endif

# Tests spend their time in the libraries and the driver, so optimising them only slows the build.
test_options = ['optimization=0']
test_support = declare_dependency(
  link_whole: static_library('test-support', 'support/main.cpp', 'support/files.cpp', 'support/contexts.cpp',
    'support/process.cpp',
    dependencies: [clbuf_dep, os_dep], override_options: test_options),
  include_directories: include_directories('.'),
  compile_args: '-DCLBUF_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [clbuf_dep, os_dep, threads])

# For a suite that replaces OpenCL's entry points. A DLL's calls go straight to the real ones. And under Wine, PoCL sees
# only the variables that the program was started with.
can_mock_opencl = get_option('mesh') and api_arguments == []
dl = dependency('dl', required: not on_windows)

# Each folder adds {name: {'sources': ..., 'dependencies': ..., 'env': ..., 'depends': ...}}, the last three optional.
test_suites = {}
core_tests = []
foreach folder : ['device', 'memory', 'context', 'buffer', 'image', 'kernel', 'algorithm', 'cli', 'reliability', 'drivers',
    'corpus']
  subdir(folder)
endforeach
test_suites += {'core': {'sources': core_tests, 'dependencies': [opencl, spdlog, test_json], 'depends': statics_at_exit,
  'env': {'CLBUF_STATICS_AT_EXIT': statics_at_exit.full_path()}}}
if get_option('mesh')
  subdir('mesh/io')
  subdir('mesh/bvh')
  subdir('mesh/device')
  subdir('mesh/align')
  subdir('mesh/analysis')
  subdir('mesh/study')
endif

# The examples check their own results.
foreach name, program : examples
  test('example-' + name, program, env: {'CLBUF_CACHE_DIR': 'off'}, workdir: meson.project_source_root(), timeout: 300)
endforeach

subdir('python')

test('docs', find_program('docs_test.py'))

foreach name, suite : test_suites
  test(name,
    executable('test-' + name, suite['sources'],
      dependencies: [test_support, suite.get('dependencies', [])], override_options: test_options),
    env: suite.get('env', {}), depends: suite.get('depends', []), timeout: 900,
    # The longest start first, so that no core waits for them at the end.
    priority: name in ['cli-kernel', 'cli-compare', 'algorithm', 'faults'] ? 1 : 0)
endforeach
