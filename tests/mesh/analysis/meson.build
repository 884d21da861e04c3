test_suites += {'mesh-analysis': {
  'sources': files('align.cpp', 'by_area.cpp', 'clouds.cpp', 'compare.cpp', 'inspection.cpp', 'overlap.cpp',
    'pieces.cpp', 'strays.cpp', 'surface.cpp'),
  'dependencies': mesh_dep,
}}
