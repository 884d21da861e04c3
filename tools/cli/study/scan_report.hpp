#pragma once

// What the studies say about each of their files.

#include <clbuf/mesh/align.hpp>

#include <functional>
#include <optional>
#include <string>

namespace clbuf::cli {

/// A table's head, and one file's line in it.
std::string alignment_heading();
std::string alignment_line(const std::string& file, const std::optional<mesh::Alignment>& alignment);

/// Says why a file has no results, if it has an `error` or did not align, and gives whether it did so.
bool tell_failure(const std::string& file, const std::string& error, const std::optional<mesh::Alignment>& alignment);

/// Says so if two files' sizes differ as they would in different units.
void tell_if_other_units(const std::string& file, double size, const std::string& other_file, double other_size);

/// Throws if `--out` names a scan, as it does when its own name is left out before a pattern. `is_own` tells by the
/// file's first bytes whether the command has written it.
void spare_scan(const std::string& out, const std::function<bool(std::string_view start)>& is_own);

} // namespace clbuf::cli
