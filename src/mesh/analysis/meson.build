mesh_sources += files()
