test_suites += {'mesh-device': {
  'sources': files('inside.cpp', 'quantities.cpp', 'topology.cpp'),
  'dependencies': mesh_dep,
}}
