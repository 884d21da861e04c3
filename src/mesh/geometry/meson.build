mesh_sources += files('geometry.cpp')
