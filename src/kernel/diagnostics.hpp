#pragma once

#include <string>
#include <string_view>

namespace clbuf::detail {

/// Rewrites a driver's build log for a flattened text as `file:line:column: severity: message` lines, with the user's
/// files and lines.
std::string readable_log(std::string_view log, std::string_view flattened);

} // namespace clbuf::detail
