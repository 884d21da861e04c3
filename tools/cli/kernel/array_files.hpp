#pragma once

#include "array.hpp"

#include <filesystem>

namespace clbuf::cli {

/// Whether the name ends in .npy or .png.
bool is_array_file(const std::filesystem::path& path);

/// Reads a file of at most `limit` bytes, as a PNG if its name says so and otherwise as .npy. An error names it.
Array read_array(const std::filesystem::path& path, std::size_t limit);

/// Writes either kind of file, whole or not at all.
void write_array(const std::filesystem::path& path, const Array& array);

} // namespace clbuf::cli
