#pragma once

#include <spdlog/fmt/fmt.h>

#include <stdexcept>
#include <string>

namespace clbuf::cli {

/// Wrong usage that the parser cannot see: exit status 2. Any other exception is a failed job: exit status 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws with a formatted message.
template <class Exception = std::runtime_error, class... Values>
[[noreturn]] void reject(fmt::format_string<Values...> format, Values&&... values) {
    throw Exception(fmt::format(format, std::forward<Values>(values)...));
}

/// The text with control characters replaced, so that a file's name cannot steer the terminal.
std::string printable(std::string text);

/// Writes a message to standard error, printable but for its line ends and tabs.
void tell(std::string message);

std::string lower_case(std::string text);

} // namespace clbuf::cli
