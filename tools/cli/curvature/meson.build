cli_frontend += files('options.cpp')
cli_sources += files('curvature.cpp')
