test_suites += {'mesh-analysis': {
  'sources': files('align.cpp', 'by_area.cpp', 'compare.cpp', 'pieces.cpp', 'strays.cpp', 'surface.cpp'),
  'dependencies': mesh_dep,
}}
