mesh_sources += files('crop.cpp', 'geometry.cpp', 'host_memory.cpp', 'transform.cpp')
