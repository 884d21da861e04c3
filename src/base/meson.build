core_sources += files('exit.cpp', 'logger.cpp', 'opencl.cpp', 'replace_file.cpp', 'text.cpp', 'value_type.cpp')
