#pragma once

#include "array.hpp"

namespace clbuf::cli {

/// Parses NumPy's .npy format, versions 1 to 3: little-endian numbers or records of them, in C order.
Array parse_npy(std::string bytes);

std::string to_npy(const Array& array);

} // namespace clbuf::cli
