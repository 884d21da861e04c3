#include "buffer/checks.hpp"

#include <clbuf/matrix.hpp>

namespace clbuf::detail {

std::size_t checked_mirror(const Buffer& buffer, Mirror mirror) {
    if (mirror.count > buffer.count()) {
        fail("a mirror of {} elements is larger than {}, which has {}", mirror.count, buffer_title(buffer.name()),
             buffer.count());
    }
    return mirror.count;
}

std::size_t cells_in(Extent part, Extent whole) {
    if (part.rows > whole.rows || part.columns > whole.columns) {
        fail("a mirror of {} x {} is larger than its matrix of {} x {}", part.rows, part.columns, whole.rows,
             whole.columns);
    }
    const auto cells = product(part.rows, part.columns);
    if (!cells) {
        fail("the size of a matrix overflows: {} x {}", part.rows, part.columns);
    }
    return *cells;
}

Window window_in(const Buffer& buffer, Extent matrix, Cell corner, Extent rectangle) {
    if (!fits(corner.row, rectangle.rows, matrix.rows) || !fits(corner.column, rectangle.columns, matrix.columns)) {
        fail("{} x {} cells from row {}, column {} do not fit in the {} x {} of {}", rectangle.rows, rectangle.columns,
             corner.row, corner.column, matrix.rows, matrix.columns, buffer_title(buffer.name()));
    }
    return {corner.row * matrix.columns + corner.column, matrix.columns};
}

} // namespace clbuf::detail
