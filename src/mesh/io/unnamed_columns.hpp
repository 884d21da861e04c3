#pragma once

#include "cells.hpp"

namespace clbuf::mesh::detail {

/// What the first rows of a table show of a column.
struct ColumnSurvey {
    std::size_t texts = 0;
    std::size_t numbers = 0;
    /// The cells such as NaN.
    std::size_t gaps = 0;
    /// Whether any number is written with a decimal point or comma.
    bool has_decimals = false;
    bool is_constant = true;
    bool rises = true;
    /// Whether each number is one more than the last.
    bool counts = true;
    double last = 0;

    /// Labels may be numbers here and there, but not with decimals.
    bool holds_numbers() const { return has_decimals || numbers > texts || (gaps > 0 && texts == 0); }
    bool is_empty() const { return texts + numbers + gaps == 0; }
};

std::vector<ColumnSurvey> survey_columns(const std::vector<Cells>& rows);

/// The columns of x, y and z, where no header names them: the first three of numbers, after any index.
/// Throws `FormatError` if others could as well be meant, or if `must_be_all` and more columns of numbers follow.
std::array<std::size_t, 3> unnamed_axes(const std::vector<ColumnSurvey>& columns, bool must_be_all);

} // namespace clbuf::mesh::detail
