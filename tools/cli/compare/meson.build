cli_frontend += files('options.cpp', 'report.cpp')
cli_sources += files(
  'alignment.cpp',
  'compare.cpp',
  'inspection.cpp',
  'outputs.cpp',
  'progress_bar.cpp',
  'vertex_files.cpp',
)

# The Python module draws with these too.
pictures_dep = declare_dependency(include_directories: include_directories('../..'), dependencies: [mesh_dep, png],
  link_with: static_library('cli-pictures',
    'camera.cpp', 'canvas.cpp', 'colour_map.cpp', 'comparison_map.cpp', 'depth_buffer.cpp', 'font.cpp', 'heat_map.cpp',
    'legend.cpp', 'splats.cpp', 'spots.cpp', 'viewpoints.cpp',
    dependencies: [mesh_dep, png, spdlog, threads]))
