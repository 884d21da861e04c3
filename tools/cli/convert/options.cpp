#include "../commands.hpp"
#include "convert.hpp"

#include <CLI/CLI.hpp>

#include <memory>

namespace clbuf::cli {

void add_convert(CLI::App& app) {
    const auto request = std::make_shared<ConvertRequest>();
    CLI::App* command = app.add_subcommand("convert", "Convert, move, rescale and crop a mesh or a point cloud");
    command->add_option("IN", request->in, "The file to read")->required();
    command->add_option("OUT", request->out, "The file to write: .ply, .obj, .stl, .csv, .xyz, .txt, .asc or .pts")
        ->required();
    command->add_option("--transform", request->transform, "First move it by a file of four rows of four numbers")
        ->type_name("MATRIX");
    command->add_option("--factor", request->factor, "Then multiply every coordinate, as by 25.4 for inches to mm")
        ->type_name("F");
    command->add_option("--crop", request->crop, "Then keep what lies within a box, in the new coordinates")
        ->type_name("X0,Y0,Z0,X1,Y1,Z1");
    command->callback([request] { run_convert(*request); });
}

} // namespace clbuf::cli
