#include "job.hpp"

#include "../commands.hpp"
#include "../whole_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <iostream>

namespace clbuf::cli {

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return extension;
}

void check_output(std::string_view option, const std::string& path, std::initializer_list<std::string_view> extensions,
                  std::span<const std::string> inputs) {
    if (std::ranges::count(extensions, extension_of(path)) == 0) {
        std::string choices;
        for (const std::string_view extension : extensions) {
            choices.append(choices.empty() ? "" : " or ").append(extension);
        }
        throw UsageError(fmt::format("{} {}: the name must end in {}", option, path, choices));
    }
    for (const std::string& input : inputs) {
        if (std::error_code missing; std::filesystem::equivalent(input, path, missing)) {
            throw UsageError(fmt::format("{} {} would overwrite the input {}", option, path, input));
        }
    }
    require_writable(path);
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
    return text;
}

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (percent_ >= 0) {
        std::cerr << "\r\x1b[K";
    }
}

mesh::Monitor ProgressBar::monitor() {
    return {[this](double done) {
        if (const int percent = static_cast<int>(100 * done); is_terminal_ && percent != percent_) {
            percent_ = percent;
            std::cerr << fmt::format("\r[{:<40}] {:3}%", std::string(percent * 40 / 100, '#'), percent);
        }
    }};
}

} // namespace clbuf::cli
