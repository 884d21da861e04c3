#pragma once

#include "matrix.hpp"

namespace clbuf::cli {

std::string matrix_csv(const Matrix& matrix);

/// Whether a file that starts so is one, even after a spreadsheet has saved it again.
bool is_matrix_csv(std::string_view start);

/// A line for each file's alignment. It is empty without --align.
std::string alignment_table(const Matrix& matrix);

/// The rows from the nearest to the farthest. It is empty without --against.
std::string ranking(const Matrix& matrix);

/// Says why each file has no results, and gives how many such files there are. It points out other units too.
std::size_t tell_failures(const Matrix& matrix);

/// Says so if files that were not aligned plainly lie in different places.
void tell_if_apart(const Matrix& matrix);

} // namespace clbuf::cli
