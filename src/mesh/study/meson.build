mesh_sources += files(
  'band.cpp',
  'batch.cpp',
  'batch_schedule.cpp',
  'batch_worker.cpp',
  'lanes.cpp',
  'mesh_shelf.cpp',
)
