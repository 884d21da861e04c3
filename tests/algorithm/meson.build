test_suites += {'algorithm': {'sources': files('histogram.cpp', 'permute.cpp', 'reduce.cpp', 'scan.cpp', 'shapes.cpp',
  'sort.cpp')}}
