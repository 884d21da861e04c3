#pragma once

#include <string>
#include <string_view>

namespace clbuf::detail {

/// A `#line` directive, with its newline.
std::string line_directive(std::size_t line, std::string_view file);

/// Rewrites a driver's build log as `file:line:column: severity: message` lines. `text` is what the driver was given.
std::string readable_log(std::string_view log, std::string_view text);

} // namespace clbuf::detail
