#pragma once

#include "array.hpp"

namespace clbuf::cli {

/// Gives a PNG file's samples as they are stored, with no gamma applied: uint8 or uint16, as H x W for grey, and
/// otherwise as H x W x 3 or H x W x 4. Throws if they would take more than `limit` bytes.
Array parse_png(std::string_view bytes, std::size_t limit);

/// Encodes such an array, or one of floats from 0 to 1, which get 16 bits. Throws for any other.
std::string to_png(const Array& array);

} // namespace clbuf::cli
