core_sources += files('exit.cpp', 'logger.cpp', 'opencl.cpp', 'text.cpp', 'value_type.cpp')
