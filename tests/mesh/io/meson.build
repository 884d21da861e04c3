test_suites += {'mesh-io': {
  'sources': files('faults.cpp', 'formats.cpp', 'polygons.cpp', 'real_files.cpp',
    'large_files.cpp', 'missing_points.cpp', 'threads.cpp', 'transforms.cpp', 'writing.cpp',
    'point_lists.cpp', 'clouds.cpp', 'scenes.cpp', 'crop.cpp',
    'fuzz_seeds.cpp', '../../fuzz/read_mesh.cpp'),
  'dependencies': [mesh_dep, declare_dependency(compile_args: '-DCLBUF_HAS_ASSIMP=@0@'.format(assimp.found().to_int()))],
}}
