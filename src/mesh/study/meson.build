mesh_sources += files(
  'average.cpp',
  'band.cpp',
  'batch.cpp',
  'batch_schedule.cpp',
  'batch_worker.cpp',
  'lanes.cpp',
  'matches.cpp',
  'mean_surface.cpp',
  'mesh_shelf.cpp',
  'mirror_search.cpp',
  'symmetry.cpp',
)
