#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::detail {

// Just enough of C's lexical rules to look things up in a text. Lines end in a plain newline.

/// Takes the first line off `text`, as the preprocessor sees it: continued lines are joined, and comments are blanks.
std::string take_line(std::string_view& text);

struct Directive {
    /// Such as "include".
    std::string name;
    /// What follows the name.
    std::string rest;
    /// The directive as it was written. Only directives_in() sets it.
    std::string_view written;
};

/// The directive that a line from take_line() holds, if any.
std::optional<Directive> as_directive(std::string_view line);

/// All the directives of a text, and whatever looks like one in a comment. It is much faster than taking each line.
std::vector<Directive> directives_in(std::string_view text);

/// The identifier or number that `text` starts with.
std::string_view leading_word(std::string_view text);

using Tokens = std::vector<std::string_view>;

/// The words and single signs of a text.
Tokens tokens_of(std::string_view text);

} // namespace clbuf::detail
