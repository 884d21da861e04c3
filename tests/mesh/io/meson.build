test_suites += {'mesh-io': {
  'sources': files('faults.cpp', 'formats.cpp', 'polygons.cpp', 'real_files.cpp', 'topology.cpp'),
  'dependencies': mesh_dep,
}}
