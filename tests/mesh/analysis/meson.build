test_suites += {'mesh-analysis': {
  'sources': alignment_tests + files('by_area.cpp', 'clouds.cpp', 'compare.cpp', 'inspection.cpp', 'overlap.cpp',
    'pieces.cpp', 'strays.cpp', 'surface.cpp'),
  'dependencies': mesh_dep,
}}
