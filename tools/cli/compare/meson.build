cli_frontend += files('options.cpp', 'report.cpp')
cli_sources += files(
  'alignment.cpp',
  'camera.cpp',
  'canvas.cpp',
  'colour_map.cpp',
  'compare.cpp',
  'depth_buffer.cpp',
  'font.cpp',
  'heat_map.cpp',
  'inspection.cpp',
  'legend.cpp',
  'outputs.cpp',
  'progress_bar.cpp',
  'splats.cpp',
  'spots.cpp',
  'vertex_files.cpp',
  'viewpoints.cpp',
)
