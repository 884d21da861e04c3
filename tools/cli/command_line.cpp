#include "commands.hpp"
#include "messages.hpp"
#include "os/program.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace clbuf::cli {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_usage = 2;

int parse_and_run(const std::vector<std::string>& arguments, const Program& program) {
    CLI::App app(program.description, program.name);
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", program.name + " " CLBUF_VERSION);
    app.require_subcommand(0, 1);
    program.add_commands(app, arguments);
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

int run_command_line(int argc, char** argv, const Program& program) {
    try {
        return parse_and_run(os::start_program(argc, argv), program);
    } catch (const std::exception& error) {
        tell(fmt::format("clbuf: {}", error.what()));
        return dynamic_cast<const UsageError*>(&error) != nullptr ? wrong_usage : failed_job;
    }
}

} // namespace clbuf::cli
