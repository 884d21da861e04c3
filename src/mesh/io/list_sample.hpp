#pragma once

#include "cells.hpp"

namespace clbuf::mesh::detail {

/// In order of preference, since a comma or a blank may also stand within a cell.
constexpr std::string_view list_separators = ";\t|, ";

struct SampledRow {
    std::string_view line;
    std::size_t offset = 0;
    Cells cells;
    /// How many cells are not empty, and how many of those are text or numbers. The rest are such as NaN.
    std::size_t filled = 0;
    std::size_t texts = 0;
    std::size_t numbers = 0;

    bool is_comment() const { return cells.empty(); }
    bool looks_like_point() const { return filled - texts >= 3; }
};

/// The first rows of a point list.
struct ListSample {
    char separator = ' ';
    std::vector<SampledRow> rows;
    /// The commonest number of cells among the rows that look like points, and how many have it.
    std::size_t width = 0;
    std::size_t agreeing = 0;
};

/// Splits the rows at the separator that gives the most points of one width. Throws `FormatError` if none gives any.
ListSample sample_list(std::string_view text);

} // namespace clbuf::mesh::detail
