#pragma once

#include <stdexcept>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace clbuf::cli {

/// Wrong usage that the parser cannot see: exit status 2. Any other exception is a failed job: exit status 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Each adds one subcommand, whose callback does the job.
void add_devices(CLI::App& app);
void add_check(CLI::App& app);
void add_run(CLI::App& app);
void add_compare(CLI::App& app);
void add_batch(CLI::App& app);

} // namespace clbuf::cli
