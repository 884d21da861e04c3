#include "../commands.hpp"
#include "requests.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>
#include <memory>

namespace clbuf::cli {

/// PoCL compiles a kernel once for the size of its work-groups, and again for any size when its module is saved. The
/// mesh kernels gain nothing by the first, so asking for the second alone takes a third off a first run.
void compile_kernels_once() {
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

void add_compare(CLI::App& app) {
    const auto request = std::make_shared<CompareRequest>();
    CLI::App* command = app.add_subcommand("compare", "Measure the distances between two meshes or point clouds");
    command->add_option("A", request->a, "The first mesh or point cloud")->required();
    command->add_option("B", request->b, "The second")->required();
    command->add_flag("--json", request->as_json, "Print JSON");
    CLI::Option* align = command->add_flag("--align", request->aligns, "First move A onto B");
    command->add_flag("--scale", request->scales, "Also resize A")->needs(align);
    command->add_flag("--signed", request->is_signed, "Give distances a sign, positive outside");
    command->add_option("--out", request->out, "Write each vertex's distance")->type_name("FILE.ply|FILE.csv");
    command->add_option("--image", request->image, "Draw a heat map")->type_name("FILE.png");
    command->callback([request] {
        compile_kernels_once();
        run_compare(*request);
    });
}

} // namespace clbuf::cli
