if get_option('benchmarks').disable_auto_if(meson.is_subproject()).disabled()
  subdir_done()
endif

# A file registers its own suites. Peers are optional: add a peer's files only where it is found.
bench_sources = files('harness.cpp')
bench_dependencies = [clbuf_dep, opencl, spdlog, threads]
bench_arguments = []
if get_option('mesh')
  bench_dependencies += mesh_dep
endif

executable('clbuf-bench', bench_sources, cpp_args: bench_arguments, dependencies: bench_dependencies,
  build_by_default: get_option('benchmarks').enabled())
