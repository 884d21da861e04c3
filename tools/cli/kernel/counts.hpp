#pragma once

#include <functional>
#include <string_view>

namespace clbuf::cli {

/// Works out a count such as "(group+2)*3". It has + - * and brackets, and a / that rounds up. `value_of` gives the
/// numbers and names between them. Throws UsageError if the text is malformed, or a step is negative or too large.
std::size_t evaluate_count(std::string_view text, const std::function<std::size_t(std::string_view)>& value_of);

} // namespace clbuf::cli
