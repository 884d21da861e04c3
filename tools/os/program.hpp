#pragma once

// What the command, the tests and the benchmarks need of the operating system, and a library must not touch.
// All text is UTF-8.

#include <cstdlib>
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

/// Sets an environment variable, unless it is set already.
inline void suggest_environment(const std::string& name, const std::string& value) {
    if (std::getenv(name.c_str()) == nullptr) {
        set_environment(name, value);
    }
}

/// Text that changes whenever a file is saved, by writing or by renaming, even twice in a second.
std::string file_stamp(const std::filesystem::path& path);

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
