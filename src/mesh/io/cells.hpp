#pragma once

// The rows and cells of a table in text, as spreadsheets, scanners and people save it.

#include "scanner.hpp"

#include <vector>

namespace clbuf::mesh::detail {

using Cells = std::vector<std::string_view>;

/// What a cell holds.
struct CellValue {
    enum class Kind { text, missing, whole, decimal_point, decimal_comma };

    Kind kind = Kind::text;
    double number = std::nan("");

    bool is_number() const { return kind >= Kind::whole; }
};

/// A number with an exponent, but neither point nor comma, counts as whole.
CellValue value_of(std::string_view cell);

/// Splits lines into cells, and takes the blanks and quotes from around each.
class RowReader {
public:
    /// A separator of ' ' stands for any run of blanks.
    RowReader(const Scanner& text, char separator) : text_(text), separator_(separator) {}

    /// Reads the next line that is not blank. A comment, after # or //, has no cells. False at the end of the text.
    bool next(Cells& cells);

    /// The row that was read last, without its line end.
    std::string_view line() const { return line_; }
    /// Where it starts in the file.
    std::size_t offset() const { return offset_; }
    /// Whether a quote in it is never closed, and so took the rest of the text.
    bool is_unclosed() const { return is_unclosed_; }

    [[noreturn]] void fail(std::string_view message) const { text_.fail_at(offset_, message); }

private:
    bool is_blank(char c) const { return c == ' ' || c == '\x1a' || (c == '\t' && separator_ != '\t'); }
    const char* skip_blanks(const char* at, const char* end) const;
    const char* read_cell(const char* at, const char* end, Cells& cells);

    Scanner text_;
    char separator_;
    std::string_view line_;
    std::size_t offset_ = 0;
    bool is_unclosed_ = false;
};

/// What a message advises where the columns are unclear.
constexpr std::string_view naming_remedy = "put a line above the points that names the columns, with x, y and z";

/// Makes one cell of a label whose words were split at blanks.
void join_label(Cells& cells);

} // namespace clbuf::mesh::detail
