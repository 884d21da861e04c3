#include "commands.hpp"
#include "messages.hpp"
#include "os/program.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

constexpr int failed_job = 1;
constexpr int wrong_usage = 2;

int run(const std::vector<std::string>& arguments) {
    CLI::App app("OpenCL devices, kernels and meshes. CLBUF_DEVICE=cpu|gpu|NUMBER|NAME picks the device.", "clbuf");
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "clbuf " CLBUF_VERSION);
    app.require_subcommand(0, 1);
    clbuf::cli::add_devices(app);
    clbuf::cli::add_check(app);
    clbuf::cli::add_run(app, arguments);
#ifdef CLBUF_HAS_MESH
    clbuf::cli::add_convert(app);
    clbuf::cli::add_compare(app);
    clbuf::cli::add_batch(app);
#endif
    try {
        app.parse(std::vector(arguments.rbegin(), arguments.rend())); // CLI11 takes them in reverse
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : wrong_usage;
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return wrong_usage;
    }
    if (!std::cout.flush()) {
        throw std::runtime_error("cannot write to standard output");
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(clbuf::os::start_program(argc, argv));
    } catch (const std::exception& error) {
        clbuf::cli::tell(fmt::format("clbuf: {}", error.what()));
        return dynamic_cast<const clbuf::cli::UsageError*>(&error) != nullptr ? wrong_usage : failed_job;
    }
}
