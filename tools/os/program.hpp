#pragma once

// What the command, the tests and the benchmarks need of the operating system, and a library must not touch.
// All text is UTF-8.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clbuf::os {

/// Readies the standard streams for UTF-8 text, and returns the arguments that follow the program's name.
std::vector<std::string> start_program(int argc, char** argv);

/// The file that this process runs.
const std::filesystem::path& own_program();

/// Sets an environment variable, or removes it.
void set_environment(const std::string& name, const std::optional<std::string>& value);

/// Whether standard error is a terminal that obeys escape sequences.
bool errors_go_to_terminal();

/// Discards standard output while it lives, even what a driver prints.
class SilentOutput {
public:
    SilentOutput();
    SilentOutput(const SilentOutput&) = delete;
    SilentOutput& operator=(const SilentOutput&) = delete;
    ~SilentOutput();

private:
    int saved_;
};

} // namespace clbuf::os
