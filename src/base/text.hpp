#pragma once

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::detail {

/// Throws an `Exception` with a formatted message.
template <class Exception = ArgumentError, class... Values>
[[noreturn, gnu::cold]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw Exception(fmt::format(format, std::forward<Values>(values)...));
}

/// The items, with `separator` between them. GCC 12 warns falsely about `fmt::join`.
template <class Items>
std::string joined(const Items& items, std::string_view separator) {
    std::string text;
    for (const auto& item : items) {
        text += fmt::format("{}{}", &item == std::data(items) ? "" : separator, item);
    }
    return text;
}

/// Words a number of bytes, such as "512 bytes" or "1.5 MiB".
std::string byte_size(std::size_t bytes);

std::string_view trimmed(std::string_view text);

/// The parts of a list, which may end in a separator.
std::vector<std::string> split(const std::string& list, char separator);

/// Changes only ASCII letters, so that the result does not depend on the locale.
std::string lower_case(std::string_view text);

/// The value of text that is a decimal number and nothing else.
std::optional<std::size_t> parse_number(std::string_view text);

/// Reads an environment variable without its surrounding blanks. Returns nothing if it is unset or blank.
std::optional<std::string> environment(const char* name);

/// Reads an environment variable that must be 1, true, on or yes, or else 0, false, off or no.
std::optional<bool> environment_flag(const char* name);

} // namespace clbuf::detail
