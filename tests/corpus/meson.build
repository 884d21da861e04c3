# tests/corpus/run builds and uses this.
executable('corpus-load', 'load.cpp', dependencies: [clbuf_dep, opencl], override_options: test_options,
  build_by_default: false)
