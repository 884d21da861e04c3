#pragma once

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace clbuf::cli {

// Each adds one subcommand, whose callback does the job.
void add_devices(CLI::App& app);
void add_check(CLI::App& app);
void add_run(CLI::App& app);
void add_compare(CLI::App& app);
void add_batch(CLI::App& app);

} // namespace clbuf::cli
