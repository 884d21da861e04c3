mesh_sources += files('build.cpp', 'checks.cpp', 'outline.cpp', 'programs.cpp', 'queries.cpp')
