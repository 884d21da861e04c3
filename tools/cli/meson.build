cli11 = dependency('CLI11', include_type: 'system', required: tools_option)
json = dependency('nlohmann_json', include_type: 'system', required: tools_option)
png = dependency('libpng', include_type: 'system', required: tools_option)
pictures_dep = dependency('', required: false)
cli = disabler()
cli_mpi = disabler()
if not cli11.found() or not json.found() or not png.found() or not os_dep.found()
  subdir_done()
endif

# Files that include CLI11 or nlohmann-json. Optimising them costs most of a minute and gains nothing.
cli_frontend = files('command_line.cpp', 'devices.cpp')
cli_sources = files('messages.cpp', 'whole_file.cpp')
cli_dependencies = [clbuf_dep, opencl, os_dep, png, spdlog, threads]
cli_arguments = ['-DCLBUF_VERSION="@0@"'.format(meson.project_version())]
subdir('kernel')
if get_option('mesh')
  subdir('compare')
  subdir('convert')
  subdir('curvature')
  subdir('study')
  cli_dependencies += [mesh_dep, pictures_dep]
  cli_arguments += '-DCLBUF_HAS_MESH'
endif

cli_commands = declare_dependency(compile_args: cli_arguments, dependencies: cli_dependencies, link_whole: [
  static_library('cli-frontend', cli_frontend,
    cpp_args: cli_arguments, dependencies: [cli_dependencies, cli11, json], override_options: ['optimization=0']),
  static_library('cli-commands', cli_sources, cpp_args: cli_arguments, dependencies: cli_dependencies)])
cli = executable('clbuf', 'main.cpp', dependencies: cli_commands, install: true)
subdir('mpi')
