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

void add_average(CLI::App& app) {
    const auto request = std::make_shared<AverageRequest>();
    CLI::App* command = app.add_subcommand("average", "Align many scans and find their average shape");
    command->add_option("FILE", request->files, "The meshes or point clouds")->required();
    command->add_option("--out", request->out, "Write the average; a PLY or CSV also has its spread and counts")
        ->type_name("MESH")
        ->required();
    command
        ->add_option("--reference", request->reference, "Take the vertices and the pose from this, not the first mesh")
        ->type_name("FILE");
    command->add_flag("--no-align", request->is_aligned, "Average the scans where they lie");
    command->add_flag("--json", request->as_json, "Print JSON");
    command->add_option("--image", request->image, "Draw the average, coloured by its spread")->type_name("FILE.png");
    command->callback([request] {
        compile_kernels_once();
        run_average(*request);
    });
}

void add_symmetry(CLI::App& app) {
    const auto request = std::make_shared<SymmetryRequest>();
    CLI::App* command = app.add_subcommand("symmetry", "Find a scan's mirror plane, and its asymmetry");
    command->add_option("MESH", request->file, "The mesh or point cloud")->required();
    command->add_option("--tolerance", request->tolerance, "How far a mirrored point may lie from the surface")
        ->type_name("DISTANCE")
        ->check(CLI::PositiveNumber);
    command->add_flag("--json", request->as_json, "Print JSON");
    command->add_option("--out", request->outs, "Write each vertex's asymmetry; may be repeated")
        ->type_name("FILE.ply|FILE.csv")
        ->allow_extra_args(false);
    command->add_option("--image", request->image, "Draw a heat map")->type_name("FILE.png");
    command->callback([request] {
        compile_kernels_once();
        run_symmetry(*request);
    });
}

} // namespace clbuf::cli
