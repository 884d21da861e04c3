#pragma once

#include "cells.hpp"

#include <optional>

namespace clbuf::mesh::detail {

/// How a point list is laid out.
struct ListLayout {
    char separator = ' ';
    /// Whether the rows start with labels of several words, between blanks.
    bool has_split_labels = false;
    /// The columns of x, y and z.
    std::array<std::size_t, 3> axes{};
    /// A row has at least the first number of cells, and no number in the cell after the second. That catches a row
    /// whose cells have shifted.
    std::size_t least_cells = 3;
    std::size_t most_cells = 3;
    /// The columns before z that were passed over for being empty. They must stay so.
    std::vector<std::size_t> empty_columns;
    /// Where the points start.
    std::size_t start = 0;
    /// The number of points, if a line above them gives it.
    std::optional<std::size_t> declared_count;
    /// The other columns, as a message names them.
    std::vector<std::string> other_columns;

    bool has_labels() const { return std::ranges::min(axes) > 0; }
};

/// Works it out from the first rows. Throws `FormatError` where they could be read in more than one way.
ListLayout find_list_layout(std::string_view text);

/// The count, if the cell is a whole number that is not negative.
std::optional<std::size_t> count_in(std::string_view cell);

} // namespace clbuf::mesh::detail
