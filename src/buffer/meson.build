core_sources += files('allocation.cpp', 'async.cpp', 'buffer.cpp', 'checks.cpp', 'loans.cpp', 'mirror.cpp', 'pinned.cpp', 'strided.cpp', 'transfers.cpp', 'view.cpp')
