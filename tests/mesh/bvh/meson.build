# Brute force is the one kind of test code that is worth optimising.
bvh_oracle = static_library('bvh-oracle', 'oracle.cpp', 'shapes.cpp', include_directories: public_headers)

test_suites += {'bvh': {
  'sources': files('closest_points.cpp', 'clouds.cpp', 'crossings.cpp', 'normals.cpp', 'rays.cpp', 'scene.cpp',
    'slivers.cpp', 'strays.cpp', 'tree.cpp'),
  'dependencies': [mesh_dep, declare_dependency(link_with: bvh_oracle)]}}
