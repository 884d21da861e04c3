#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace clbuf::cli {

struct BatchRequest;

/// What sets one of the programs apart.
struct Program {
    std::string name;
    std::string description;
    std::function<void(CLI::App& app, const std::vector<std::string>& arguments)> add_commands;
};

/// Runs the subcommand that the arguments name, reports any failure, and gives the exit status.
int run_command_line(int argc, char** argv, const Program& program);

// Each adds one subcommand, whose callback does the job.
void add_devices(CLI::App& app);
void add_check(CLI::App& app);
/// This also adds the worker's subcommand, to which `run` passes on the program's `arguments`.
void add_run(CLI::App& app, const std::vector<std::string>& arguments);
void add_compare(CLI::App& app);
void add_convert(CLI::App& app);
void add_curvature(CLI::App& app);
/// `run` does the job in place of this machine alone.
void add_batch(CLI::App& app, std::function<void(const BatchRequest&)> run = {});
void add_average(CLI::App& app);
void add_symmetry(CLI::App& app);

/// Shortens the first run of a command that uses the mesh library.
void compile_kernels_once();

} // namespace clbuf::cli
