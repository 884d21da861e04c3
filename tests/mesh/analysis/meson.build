test_suites += {'mesh-analysis': {
  'sources': files('align.cpp', 'batch.cpp', 'compare.cpp', 'surface.cpp'),
  'dependencies': mesh_dep,
}}
