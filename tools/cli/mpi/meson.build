mpi_option = get_option('mpi').require(get_option('mesh'), error_message: 'clbuf-mpi needs the mesh library')
mpi = dependency('mpi', language: 'cpp', include_type: 'system', required: mpi_option.disabled() ? mpi_option : false)
if mpi.found()
  cli_mpi = executable('clbuf-mpi', 'main.cpp', 'post.cpp', 'remote_worker.cpp',
    # Only MPI's C interface is used.
    cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
    dependencies: [cli_commands, mpi], override_options: ['optimization=0'], install: true)
elif mpi_option.enabled()
  error('clbuf-mpi needs MPI: install libopenmpi-dev and openmpi-bin, or load your cluster\'s MPI module')
endif
