#include "commands.hpp"

namespace {

void add_commands(CLI::App& app, const std::vector<std::string>& arguments) {
    clbuf::cli::add_devices(app);
    clbuf::cli::add_check(app);
    clbuf::cli::add_run(app, arguments);
#ifdef CLBUF_HAS_MESH
    clbuf::cli::add_convert(app);
    clbuf::cli::add_compare(app);
    clbuf::cli::add_curvature(app);
    clbuf::cli::add_batch(app);
    clbuf::cli::add_average(app);
    clbuf::cli::add_symmetry(app);
#endif
}

} // namespace

int main(int argc, char** argv) {
    return clbuf::cli::run_command_line(
        argc, argv,
        {"clbuf", "OpenCL devices, kernels and meshes. CLBUF_DEVICE=cpu|gpu|NUMBER|NAME picks the device.",
         add_commands});
}
