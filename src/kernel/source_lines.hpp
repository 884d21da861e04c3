#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbuf::detail {

/// A line as the preprocessor sees it: one that ends in a backslash continues on the next.
struct SourceLine {
    /// The line as it was written, with its newlines.
    std::string_view text;
    std::size_t number = 0;
    std::size_t next_number = 0;
    bool starts_in_comment = false;
    bool ends_in_comment = false;
    /// The name of its directive, such as "include". It is empty for a line of code.
    std::string directive;
    /// What follows the directive's name, or else the whole line, with any comments taken out.
    std::string code;

    /// The identifier that `code` starts with.
    std::string_view first_word() const;
    bool opens_branch() const { return directive.starts_with("if"); }
    bool closes_branch() const { return directive.starts_with("el") || directive == "endif"; }
};

/// Splits a text whose every line ends in a plain newline.
std::vector<SourceLine> split_lines(std::string_view text);

/// The identifier or number that `text` starts with.
std::string_view leading_word(std::string_view text);

/// Returns the macro of the `#ifndef`, `#define` and `#endif` that enclose all of a file. It is empty if none do.
std::string_view include_guard(const std::vector<SourceLine>& lines);

} // namespace clbuf::detail
