#pragma once

#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace clbuf::cli {

// Each adds one subcommand, whose callback does the job.
void add_devices(CLI::App& app);
void add_check(CLI::App& app);
/// This also adds the worker's subcommand, to which `run` passes on the program's `arguments`.
void add_run(CLI::App& app, const std::vector<std::string>& arguments);
void add_compare(CLI::App& app);
void add_convert(CLI::App& app);
void add_batch(CLI::App& app);

} // namespace clbuf::cli
