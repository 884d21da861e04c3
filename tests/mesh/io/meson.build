test_suites += {'mesh-io': {
  'sources': files('faults.cpp', 'formats.cpp', 'polygons.cpp', 'real_files.cpp',
    'large_files.cpp', 'missing_points.cpp', 'threads.cpp', 'transforms.cpp', 'writing.cpp',
    'fuzz_seeds.cpp', '../../fuzz/read_mesh.cpp'),
  'dependencies': mesh_dep,
}}
