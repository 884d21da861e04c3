mesh_sources += files(
  'align.cpp',
  'fitter.cpp',
  'keypoints.cpp',
  'landmarks.cpp',
  'matcher.cpp',
  'scales.cpp',
  'scan.cpp',
  'search.cpp',
  'verdict.cpp',
  'voting.cpp',
)
