#pragma once

#include "support/process.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <initializer_list>
#include <sstream>
#include <string_view>

namespace clbuf::test {

/// Runs a kernel of a file. The line is split at spaces, and an @ in it stands for the folder.
inline Outcome run_kernel_line(const std::filesystem::path& file, const std::string& line,
                               const std::filesystem::path& folder = {},
                               const std::vector<std::string>& environment = {}) {
    std::vector<std::string> words{"run", file.string()};
    std::istringstream stream(line);
    for (std::string word; stream >> word; words.push_back(word)) {
        if (const std::size_t at = word.find('@'); at != std::string::npos) {
            word.replace(at, 1, (folder / "").string());
        }
    }
    return run_clbuf(words, environment);
}

/// Checks the exit status, and that each of `words` is in the output or, after a failure, in either stream.
inline void check_outcome(const Outcome& outcome, int status, std::initializer_list<std::string_view> words) {
    INFO("output: ", outcome.out, "errors: ", outcome.err);
    CHECK(outcome.status == status);
    const std::string text = status == 0 ? outcome.out : outcome.out + outcome.err;
    for (const std::string_view word : words) {
        INFO("missing: ", std::string(word));
        CHECK(text.find(word) != std::string::npos);
    }
}

} // namespace clbuf::test
