#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace clbuf::mesh::detail {

/// Unpacks an LZF stream. Throws `FormatError` unless it gives exactly `size` bytes.
std::vector<char> unpack_lzf(std::string_view packed, std::size_t size);

} // namespace clbuf::mesh::detail
