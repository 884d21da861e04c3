#pragma once

// What `compare` says about a tolerance, and about what it left out.

#include "report.hpp"

#include <optional>

namespace clbuf::cli {

/// Empty unless the request has a tolerance or something was left out.
std::string inspection_text(const Report& report);

/// Why the comparison misses the request's required share, if it has one and does.
std::optional<std::string> missed_requirement(const Report& report);

} // namespace clbuf::cli
