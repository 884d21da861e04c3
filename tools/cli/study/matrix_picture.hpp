#pragma once

#include "matrix.hpp"

namespace clbuf::cli {

/// A PNG of the matrix beside a colour bar. Similar files stand together or, with --against, the nearest first.
std::string matrix_png(const Matrix& matrix);

} // namespace clbuf::cli
