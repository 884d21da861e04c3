test_suites += {'mesh-study': {'sources': files('batch.cpp'), 'dependencies': mesh_dep}}
