#pragma once

#include <cstddef>

namespace clbuf {

/// The size of a matrix, or of a rectangle in one.
struct Extent {
    std::size_t rows = 0;
    std::size_t columns = 0;
};

/// A place in a matrix, counted from 0.
struct Cell {
    std::size_t row = 0;
    std::size_t column = 0;
};

/// Where a rectangle lies in a row-major array. Both numbers are in elements.
struct Window {
    std::size_t offset = 0; ///< Where the rectangle's first row starts.
    std::size_t pitch = 0;  ///< The distance from the start of one row to the start of the next.
};

} // namespace clbuf
