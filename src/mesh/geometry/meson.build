mesh_sources += files('geometry.cpp', 'host_memory.cpp', 'transform.cpp')
