#include "cells.hpp"

namespace clbuf::mesh::detail {

namespace {

bool ends_table_line(char c) {
    return c == '\n' || c == '\r';
}

/// A spreadsheet's error value, such as #N/A, stands for a cell.
bool starts_comment(std::string_view rest) {
    constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"};
    return rest.starts_with("//") ||
           (rest.starts_with('#') &&
            std::ranges::none_of(errors, [&](std::string_view error) { return rest.starts_with(error); }));
}

bool means_missing(std::string_view cell) {
    constexpr std::string_view words[] = {"", "?", "na", "n/a", "#n/a", "#nv", "null", "none", "missing"};
    return std::ranges::any_of(words, [&](std::string_view word) { return is_keyword(cell, word); });
}

} // namespace

CellValue value_of(std::string_view cell) {
    using Kind = CellValue::Kind;
    const std::optional<double> number = real_in(cell);
    if (!number || !std::isfinite(*number)) {
        return {number || means_missing(cell) ? Kind::missing : Kind::text};
    }
    const auto mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
    return {mark == cell.end() ? Kind::whole : *mark == '.' ? Kind::decimal_point : Kind::decimal_comma, *number};
}

const char* RowReader::skip_blanks(const char* at, const char* end) const {
    while (at != end && is_blank(*at)) {
        ++at;
    }
    return at;
}

// Returns where the cell ends: at a separator, a line end or `end`.
const char* RowReader::read_cell(const char* at, const char* end, Cells& cells) {
    const char* first = at;
    if (at != end && *at == '"') {
        // Within quotes, a quote is doubled.
        while ((at = std::find(at + 1, end, '"')) != end && ++at != end && *at == '"') {
        }
        is_unclosed_ = at == end && (at == first + 1 || at[-1] != '"');
    }
    const char other_separator = separator_ == ' ' ? '\t' : separator_;
    while (at != end && *at != separator_ && *at != other_separator && !ends_table_line(*at)) {
        ++at;
    }
    const char* last = at;
    while (last != first && is_blank(last[-1])) {
        --last;
    }
    if (last - first >= 2 && *first == '"' && last[-1] == '"') {
        first = skip_blanks(first + 1, --last);
        while (last != first && is_blank(last[-1])) {
            --last;
        }
    }
    cells.emplace_back(first, last);
    return at;
}

bool RowReader::next(Cells& cells) {
    cells.clear();
    const std::string_view rest = text_.ahead(text_.remaining());
    const char* const end = rest.data() + rest.size();
    const char* at = rest.data();
    while (at != end && (is_blank(*at) || ends_table_line(*at))) {
        ++at;
    }
    if (at == end) {
        return false;
    }
    const char* const first = at;
    const bool splits_at_blanks = separator_ == ' ';
    for (bool more = true; more;) {
        if ((splits_at_blanks || cells.empty()) && (*at == '#' || *at == '/') && starts_comment({at, end})) {
            at = std::find_if(at, end, ends_table_line);
            break;
        }
        at = read_cell(at, end, cells);
        more = at != end && !ends_table_line(*at);
        at = more ? skip_blanks(at + 1, end) : at;
        more = more && !(splits_at_blanks && (at == end || ends_table_line(*at)));
    }
    line_ = {first, at};
    offset_ = text_.offset() + (first - rest.data());
    text_.skip(at - rest.data());
    return true;
}

void join_label(Cells& cells) {
    if (cells.size() > 1) {
        const auto is_text = [](std::string_view cell) { return value_of(cell).kind == CellValue::Kind::text; };
        cells.erase(cells.begin() + 1, std::find_if_not(cells.begin() + 1, cells.end(), is_text));
    }
}

} // namespace clbuf::mesh::detail
