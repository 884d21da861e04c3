#pragma once

#include "array.hpp"

#include <string_view>

namespace clbuf::cli {

// Numbers as they are typed on a command line. Text that is not one throws UsageError.

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);

/// A whole number that is not negative, such as 4096, 0x1000 or 1e6.
std::size_t parse_count(std::string_view text);

/// A flat array of the numbers in "1,2,3" or "(1, 2, 3)". Each must fit the type.
Array parse_numbers(std::string_view text, const Layout& type);

} // namespace clbuf::cli
