#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>
#include <string_view>

namespace clbuf::test {

/// Checks that `call` throws an `Exception` whose message holds each of `words`.
template <class Exception, class Call>
void check_throws(Call&& call, std::initializer_list<std::string_view> words) {
    try {
        call();
    } catch (const Exception& error) {
        const std::string message = error.what();
        for (const std::string_view word : words) {
            INFO("'", std::string(word), "' is missing from: ", message);
            CHECK(message.find(word) != std::string::npos);
        }
        return;
    }
    FAIL_CHECK("nothing was thrown; expected a message with '", std::string(*words.begin()), "'");
}

} // namespace clbuf::test
