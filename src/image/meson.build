core_sources += files('checks.cpp', 'fill.cpp', 'image.cpp', 'transfers.cpp')
