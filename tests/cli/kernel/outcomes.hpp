#pragma once

#include "support/process.hpp"

#include <doctest/doctest.h>

#include <initializer_list>
#include <string_view>

namespace clbuf::test {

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
