#pragma once

// What the studies say about each of their files.

#include <clbuf/mesh/align.hpp>

#include <optional>
#include <string>

namespace clbuf::cli {

/// A table's head, and one file's line in it.
std::string alignment_heading();
std::string alignment_line(const std::string& file, const std::optional<mesh::Alignment>& alignment);

/// Says why a file has no results, if it has an `error` or did not align, and gives whether it did so.
bool tell_failure(const std::string& file, const std::string& error, const std::optional<mesh::Alignment>& alignment);

} // namespace clbuf::cli
