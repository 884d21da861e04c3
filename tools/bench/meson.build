if get_option('benchmarks').disable_auto_if(meson.is_subproject()).disabled() or not os_dep.found()
  subdir_done()
endif

# A file registers its own suites. Peers are optional: add a peer's files only where it is found.
bench_sources = files('harness.cpp')
bench_sources += files('modules.cpp', '../../tests/support/files.cpp', '../../tests/support/process.cpp')
bench_sources += files('images.cpp', 'launches.cpp', 'pool.cpp', 'transfers.cpp')
bench_sources += custom_target('core_kernels', output: 'core_kernels.cpp', depfile: 'core_kernels.d',
  command: [embed, meson.current_source_dir() / 'cl', '@OUTPUT@', 'clbuf::bench::core_kernels', '--depfile', '@DEPFILE@'])
bench_dependencies = [clbuf_dep, os_dep, opencl, spdlog, threads]
bench_arguments = []
if get_option('mesh')
  bench_dependencies += mesh_dep
  bench_sources += files('bvh.cpp', 'scan_pair.cpp', '../../tests/mesh/bvh/oracle.cpp', '../../tests/mesh/bvh/shapes.cpp')
  bench_sources += files('alignment.cpp', 'analysis.cpp', 'reading.cpp', 'reading_files.cpp', 'whole_job.cpp')
  bench_sources += files('cloud_files.cpp', 'clouds.cpp', 'python_peer.cpp')
  bench_dependencies += json
  bench_arguments += '-DCLBUF_BENCH_FOLDER="@0@"'.format(meson.current_source_dir())
  cgal = [cpp.find_library('gmp', required: false), cpp.find_library('mpfr', required: false)]
  if cgal[0].found() and cgal[1].found() and cpp.has_header('CGAL/Polygon_mesh_processing/distance.h')
    bench_dependencies += declare_dependency(dependencies: cgal, compile_args: '-DCLBUF_BENCH_CGAL',
      link_with: static_library('bench-cgal', 'cgal.cpp', dependencies: mesh_dep, cpp_args: '-DNDEBUG',
        build_by_default: false))
  endif
  if assimp.found()
    bench_dependencies += assimp
    bench_arguments += '-DCLBUF_BENCH_ASSIMP'
  endif
  if cpp.has_header('nanoflann.hpp')
    bench_sources += files('kd_tree.cpp')
    bench_arguments += '-DCLBUF_BENCH_NANOFLANN'
  endif
  embree = cpp.find_library('embree3', has_headers: 'embree3/rtcore.h', required: false)
  if embree.found()
    bench_sources += files('embree.cpp')
    bench_dependencies += embree
    bench_arguments += '-DCLBUF_BENCH_EMBREE'
  endif
endif
if cpp.has_header('boost/compute/core.hpp')
  bench_sources += files('primitives.cpp', 'primitives_boost.cpp')
endif

executable('clbuf-bench', bench_sources, cpp_args: bench_arguments, dependencies: bench_dependencies,
  build_by_default: get_option('benchmarks').enabled())
if get_option('mesh')
  executable('clbuf-bench-calls', 'python_calls.cpp', dependencies: mesh_dep,
    build_by_default: get_option('benchmarks').enabled())
endif
