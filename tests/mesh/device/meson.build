test_suites += {'mesh-device': {
  'sources': files('curvature.cpp', 'inside.cpp', 'quantities.cpp', 'topology.cpp'),
  'dependencies': mesh_dep,
}}
