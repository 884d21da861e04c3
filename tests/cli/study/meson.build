study_environment = runs_mesh_cli['env']
study_programs = [cli]
mpirun = find_program('mpirun', required: false)
if not is_disabler(cli_mpi) and mpirun.found()
  study_environment += {'CLBUF_MPIRUN': mpirun.full_path(), 'CLBUF_MPI_COMMAND': cli_mpi.full_path()}
  study_programs += cli_mpi
endif
test_suites += {'cli-study': {'sources': files('batch_test.cpp', 'mpi_test.cpp', 'resume_test.cpp', 'shape_test.cpp'),
  'dependencies': [json, png, mesh_dep],
  'env': study_environment, 'depends': study_programs}}
