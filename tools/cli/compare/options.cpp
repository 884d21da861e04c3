#include "../commands.hpp"
#include "os/program.hpp"
#include "requests.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>
#include <limits>
#include <memory>

namespace clbuf::cli {

/// PoCL compiles a kernel once for the size of its work-groups, and again for any size when its module is saved. The
/// mesh kernels gain nothing by the first, so asking for the second alone takes a third off a first run.
void compile_kernels_once() {
    os::suggest_environment("POCL_WORK_GROUP_SPECIALIZATION", "0");
}

namespace {

/// Accepts a number above zero and up to `most`, and so never NaN.
CLI::Validator above_zero(double most, const std::string& wanted) {
    const auto check = [=](const std::string& text) {
        double value = 0;
        return CLI::detail::lexical_cast(text, value) && value > 0 && value <= most ? "" : text + " is not " + wanted;
    };
    return {check, ""};
}

void add_alignment_options(CLI::App& command, AlignRequest& request) {
    command.add_option("--transform", request.transform, "First move A by this 4 x 4 matrix")->type_name("MATRIX");
    CLI::Option* align = command.add_flag("--align", request.aligns, "Move A onto B, from any pose");
    command.add_flag("--scale", request.scales, "Also resize A")->needs(align);
    command.add_flag("--refine", request.refines, "Only polish the given pose")->needs(align);
    command.add_option("--landmarks", request.landmarks, "Start from these paired points, on A and on B")
        ->type_name("FILE")
        ->expected(2)
        ->allow_extra_args(false)
        ->needs(align);
    command.add_option("--save-transform", request.save_transform, "Write the matrix that takes A onto B")
        ->type_name("MATRIX");
}

void add_inspection_options(CLI::App& command, CompareRequest& request) {
    const auto add_length = [&](const char* name, std::optional<double>& length, const char* letter, const char* help) {
        return command.add_option(name, length, help)
            ->type_name(letter)
            ->check(above_zero(std::numeric_limits<float>::max(), "a finite length above zero"));
    };
    CLI::Option* tolerance =
        add_length("--tolerance", request.tolerance, "T", "Give the share within T, and the signed extremes");
    command.add_option("--require", request.required_share, "Fail unless this share is within the tolerance")
        ->type_name("SHARE")
        ->check(above_zero(1, "a share above 0 and up to 1, such as 0.95 for 95%"))
        ->needs(tolerance);
    add_length("--max-distance", request.max_distance, "D", "Leave out what is farther than D");
    command.add_flag("--along-normals", request.along_normals, "Measure along normals, not to closest points");
    add_length("--range", request.range, "R", "End the colours at R");
}

} // namespace

void add_compare(CLI::App& app) {
    const auto request = std::make_shared<CompareRequest>();
    CLI::App* command = app.add_subcommand("compare", "Measure the distances between two meshes or point clouds");
    command->add_option("A", request->a, "The first mesh or point cloud")->required();
    command->add_option("B", request->b, "The second")->required();
    command->add_flag("--json", request->as_json, "Print JSON");
    add_alignment_options(*command, request->alignment);
    command->add_flag("--signed", request->is_signed, "Give distances a sign, positive outside");
    add_inspection_options(*command, *request);
    command->add_option("--out", request->out, "Write each vertex's distance; may be repeated")
        ->type_name("FILE.ply|FILE.csv")
        ->allow_extra_args(false);
    command->add_option("--image", request->image, "Draw a heat map")->type_name("FILE.png");
    command->callback([request] {
        compile_kernels_once();
        run_compare(*request);
    });
}

} // namespace clbuf::cli
