#pragma once

#include "array.hpp"

#include <filesystem>

namespace clbuf::cli {

/// Parses NumPy's .npy format, versions 1 to 3: little-endian numbers or records of them, in C order.
Array parse_npy(std::string bytes);

/// Reads a file of at most `limit` bytes. An error names it.
Array read_npy(const std::filesystem::path& path, std::size_t limit);

std::string to_npy(const Array& array);

} // namespace clbuf::cli
