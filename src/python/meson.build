python_option = get_option('python')
# The interpreter could not load a module that was built for a sanitizer or for another machine.
python_option = python_option.disable_auto_if(
  meson.is_subproject() or meson.is_cross_build() or get_option('b_sanitize') != 'none')
python_option = python_option.require(pictures_dep.found(),
  error_message: 'the Python module needs the mesh library, and all that the clbuf command needs')
python_package = []
python = import('python').find_installation(pure: false, required: python_option)
if not python.found() or not python.dependency(required: python_option).found()
  subdir_done()
endif
# Python's own pybind11, which pip provides, comes before the system's.
pybind11_folder = run_command(python, '-c', 'import pybind11; print(pybind11.get_include())', check: false)
if pybind11_folder.returncode() == 0
  pybind11 = declare_dependency(compile_args: '-isystem' + pybind11_folder.stdout().strip())
else
  pybind11 = dependency('pybind11', version: '>= 2.10', include_type: 'system', required: false)
endif
if not pybind11.found()
  assert(not python_option.enabled(), 'the Python module needs pybind11: install pybind11-dev')
  subdir_done()
endif

python_sources = files('arrays.cpp', 'binding.cpp', 'buffers.cpp', 'call.cpp', 'comparisons.cpp', 'contexts.cpp',
  'device_meshes.cpp', 'devices.cpp', 'images.cpp', 'kernels.cpp', 'launch.cpp', 'loans.cpp', 'mesh_values.cpp',
  'meshes.cpp', 'module.cpp', 'pictures.cpp', 'primitives.cpp', 'queries.cpp', 'studies.cpp', 'transfers.cpp',
  'values.cpp', 'views.cpp')
# The package is laid out in the build folder too, so that it can be imported from there.
python_path = meson.current_build_dir()
subdir('clbuf')
