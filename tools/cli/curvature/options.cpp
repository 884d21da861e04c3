#include "../commands.hpp"
#include "curvature.hpp"

#include <CLI/CLI.hpp>

#include <memory>

namespace clbuf::cli {

void add_curvature(CLI::App& app) {
    const auto request = std::make_shared<CurvatureRequest>();
    CLI::App* command = app.add_subcommand("curvature", "Measure how a mesh or a point cloud bends at each vertex");
    command->add_option("MESH", request->mesh, "The mesh or point cloud")->required();
    command->add_option("--radius", request->radius, "Fit the surface within this distance, instead of choosing one")
        ->type_name("R");
    command->add_option("--out", request->out, "Write each vertex's curvatures and directions")
        ->type_name("FILE.ply|FILE.csv");
    command->add_option("--image", request->image, "Draw the mean curvature")->type_name("FILE.png");
    command->callback([request] {
        compile_kernels_once();
        run_curvature(*request);
    });
}

} // namespace clbuf::cli
