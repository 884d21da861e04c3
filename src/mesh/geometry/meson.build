mesh_sources += files('geometry.cpp', 'orientation.cpp', 'topology.cpp', 'weld.cpp')
