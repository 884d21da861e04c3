#include "../commands.hpp"
#include "requests.hpp"

#include <CLI/CLI.hpp>

#include <memory>

namespace clbuf::cli {

void add_batch(CLI::App& app, std::function<void(const BatchRequest&)> run) {
    const auto request = std::make_shared<BatchRequest>();
    CLI::App* command = app.add_subcommand("batch", "Measure many meshes against each other");
    command->add_option("FILE", request->files, "The meshes or point clouds")->required();
    command->add_option("--out", request->out, "Write the distances from each row's mesh to each column's")
        ->type_name("MATRIX.csv")
        ->required();
    command->add_option("--against", request->against, "Measure only against this mesh, and rank the others")
        ->type_name("FILE");
    command->add_option("--measure", request->measure, "The figure in each cell")
        ->check(CLI::IsMember({"mean", "rms", "median", "p95", "max", "hausdorff"}))
        ->capture_default_str();
    command->add_option("--by", request->by, "Weigh every point of the faces alike, or every vertex")
        ->check(CLI::IsMember({"area", "vertices"}))
        ->capture_default_str();
    command->add_flag("--overlap", request->overlap_only, "Leave out what lies beyond the other mesh's boundary");
    CLI::Option* align = command->add_flag("--align", request->aligns, "First move each mesh onto a reference");
    command->add_option("--reference", request->reference, "Align to this mesh, instead of --against or the first")
        ->type_name("FILE")
        ->needs(align);
    command->add_option("--save-transforms", request->transforms_folder, "Write each mesh's 4 x 4 matrix")
        ->type_name("FOLDER")
        ->needs(align);
    command->add_option("--image", request->image, "Draw the matrix, with similar meshes together")
        ->type_name("FILE.png");
    command->callback([request, run = run ? std::move(run) : run_local_batch] {
        compile_kernels_once();
        run(*request);
    });
}

} // namespace clbuf::cli
