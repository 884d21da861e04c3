# They join the analysis suite, which builds the same kernels.
alignment_tests = files('fits.cpp', 'global.cpp', 'steering.cpp')
