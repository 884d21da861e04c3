core_sources += files('disk_store.cpp', 'exit.cpp', 'logger.cpp', 'opencl.cpp', 'replace_file.cpp', 'text.cpp', 'value_type.cpp')
