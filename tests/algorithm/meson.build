test_suites += {'algorithm': {'sources': files('histogram.cpp', 'outputs.cpp', 'permute.cpp', 'reduce.cpp', 'runs.cpp', 'scan.cpp',
  'select_ranks.cpp', 'shapes.cpp', 'sort.cpp', 'untyped.cpp')}}
