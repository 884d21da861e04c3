#pragma once

#include <clbuf/mesh/monitor.hpp>

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

/// What `compare` and `batch` have in common.
namespace clbuf::cli {

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws unless the output named by `option` has one of the extensions, is none of the inputs, and can be written.
void check_output(std::string_view option, const std::string& path, std::initializer_list<std::string_view> extensions,
                  std::span<const std::string> inputs);

/// The text with control characters replaced, so that a file's name cannot steer the terminal.
std::string printable(std::string text);

/// A bar on standard error, if that is a terminal. It is wiped at the end of the scope.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    mesh::Monitor monitor();

private:
    bool is_terminal_;
    int percent_ = -1;
};

} // namespace clbuf::cli
