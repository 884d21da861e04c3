#pragma once

#include "file_bytes.hpp"

#include <optional>

namespace clbuf::mesh::detail {

/// The text of a file that starts with a byte-order mark, as Windows editors write: in UTF-8, and without the mark.
/// It may be put in `buffer`.
std::optional<std::string_view> marked_text(FileBytes& file, std::string& buffer);

} // namespace clbuf::mesh::detail
