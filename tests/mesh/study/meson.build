test_suites += {'mesh-study': {'sources': files('average.cpp', 'batch.cpp', 'symmetry.cpp'), 'dependencies': mesh_dep}}
