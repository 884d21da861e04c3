mesh_sources = [custom_target('mesh_kernels',
  output: 'mesh_kernels.cpp',
  depfile: 'mesh_kernels.d',
  command: [embed, kernel_folder, '@OUTPUT@', 'clbuf::mesh::kernels', '--only', 'mesh', '--depfile', '@DEPFILE@'])]

foreach part : ['geometry', 'io', 'bvh', 'device', 'analysis', 'align', 'study']
  subdir(part)
endforeach

eigen = dependency('eigen3', include_type: 'system').partial_dependency(compile_args: true, includes: true)

# The core's private headers are out of reach: this library uses the public API alone.
mesh_library = library('clbuf-mesh', mesh_sources,
  cpp_args: '-DCLBUF_BUILDING_MESH',
  gnu_symbol_visibility: 'inlineshidden',
  dependencies: [clbuf_dep, spdlog, eigen, threads, assimp],
  version: meson.project_version(),
  install: installs_libraries)
mesh_dep = declare_dependency(link_with: mesh_library, dependencies: clbuf_dep)
meson.override_dependency('clbuf-mesh', mesh_dep)
if installs_libraries
  pkgconfig.generate(mesh_library, requires: clbuf_library, description: 'Mesh queries and comparison on clbuf')
endif
