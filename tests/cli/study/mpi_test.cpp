#include "batch_files.hpp"

#include <cstdlib>

using namespace clbuf::test;

namespace {

/// Runs three ranks of Open MPI on this machine, which talk through shared memory and the loopback alone.
Outcome run_three_ranks(const std::vector<std::string>& arguments) {
    std::vector<std::string> words{
        "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
        "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", // mpirun would otherwise cut OCL_ICD_FILENAMES short.
        "HWLOC_COMPONENTS=-opencl", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo",
        // MPI keeps memory to the end, which is no leak of clbuf's.
        "ASAN_OPTIONS=detect_leaks=0", std::getenv("CLBUF_MPIRUN"), "--bind-to", "none", "-n", "3",
        std::getenv("CLBUF_MPI_COMMAND"), "batch"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_program(words);
}

} // namespace

TEST_CASE_FIXTURE(BatchFiles, "several ranks give the matrix that one process gives" *
                                  doctest::skip(std::getenv("CLBUF_MPI_COMMAND") == nullptr)) {
    std::vector<std::string> arguments{"--align", "--by", "vertices"};
    for (int i = 0; i < 8; ++i) {
        const clbuf::mesh::Mesh scan =
            transformed(swollen_hills(0.004 * i), shapes::motion(3 * i, {1, 2, 3}, {1.0 * i}));
        arguments.push_back(i == 5 ? broken : save(std::to_string(i) + ".obj", scan));
    }
    const std::string wanted = matrix(arguments);
    arguments.insert(arguments.end(), {"--out", "ranks.csv"});
    const Outcome ranks = run_three_ranks(arguments);
    INFO(ranks.err);
    CHECK(read_file("ranks.csv") == wanted);
    CHECK(ranks.out == outcome.out);
    CHECK(has(ranks.err, "working on 3 x "));
    CHECK(ranks.status == 1);
    CHECK(has(ranks.err, "broken.obj: line 2"));
    CHECK(has(ranks.err, "1 of 8 files failed"));
}
