if python_package.length() == 0
  subdir_done()
endif
if import('python').find_installation(modules: ['numpy', 'pytest'], required: false).found()
  test('python', python, args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()],
    env: {'PYTHONPATH': python_path}, depends: python_package, timeout: 900)
else
  warning('the Python module is not tested, for want of python3-numpy or python3-pytest')
endif
