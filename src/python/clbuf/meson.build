python_package += python.extension_module('_native', python_sources,
  cpp_args: '-DCLBUF_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [pictures_dep, pybind11, python.dependency(include_type: 'system'), spdlog, threads],
  # Optimising takes a minute, so it is left out where the module is built only to be tested.
  override_options: ['unity=on', 'unity_size=1000'] + (python_option.enabled() ? [] : ['optimization=0']),
  subdir: 'clbuf', install: python_option.enabled())

foreach name : ['__init__.py', '__init__.pyi', '_arrays.py', '_glue.py', '_pyopencl.py', 'arguments.py', 'loans.py',
    'py.typed', 'results.py']
  python_package += import('fs').copyfile(name)
  if python_option.enabled()
    python.install_sources(name, subdir: 'clbuf')
  endif
endforeach
subdir('mesh')
