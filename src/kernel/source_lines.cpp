#include "kernel/source_lines.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clbuf::detail {
namespace {

/// `in_comment` carries a block comment from one line to the next.
std::string without_comments(std::string_view line, bool& in_comment) {
    std::string code;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (pair == "\\\n") {
            ++at;
        } else if (quote == 0 && pair == (in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            code += ' ';
            ++at;
        } else if (!in_comment) {
            if (quote == 0 && pair == "//") {
                break;
            }
            code += line[at];
            if (quote != 0 && line[at] == '\\' && pair.size() == 2) {
                code += line[++at];
            } else if (line[at] == quote) {
                quote = 0;
            } else if (quote == 0 && (line[at] == '"' || line[at] == '\'')) {
                quote = line[at];
            }
        }
    }
    return code;
}

} // namespace

std::string_view leading_word(std::string_view text) {
    const auto is_letter = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    };
    return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

std::string_view SourceLine::first_word() const {
    return leading_word(code);
}

std::vector<SourceLine> split_lines(std::string_view text) {
    std::vector<SourceLine> lines;
    bool in_comment = false;
    for (std::size_t number = 1; !text.empty();) {
        std::size_t end = text.find('\n');
        while (end > 0 && text[end - 1] == '\\' && end + 1 < text.size()) {
            end = text.find('\n', end + 1);
        }
        SourceLine line{.text = text.substr(0, end + 1), .number = number, .starts_in_comment = in_comment};
        text.remove_prefix(line.text.size());
        number = line.next_number = number + std::ranges::count(line.text, '\n');
        const std::string whole = without_comments(line.text, in_comment);
        line.ends_in_comment = in_comment;
        std::string_view code = trimmed(whole);
        if (code.starts_with('#')) {
            code = trimmed(code.substr(1));
            line.directive = leading_word(code);
            code = trimmed(code.substr(line.directive.size()));
        }
        line.code = code;
        lines.push_back(std::move(line));
    }
    return lines;
}

std::string_view include_guard(const std::vector<SourceLine>& lines) {
    std::string_view macro;
    std::size_t seen = 0;
    std::size_t depth = 0;
    for (const SourceLine& line : lines) {
        if (line.directive.empty() && line.code.empty()) {
            continue;
        }
        macro = seen == 0 ? line.first_word() : macro;
        const bool fits = seen == 0   ? line.directive == "ifndef"
                          : seen == 1 ? line.directive == "define" && line.first_word() == macro
                                      : depth > (line.directive.starts_with("el") ? 1 : 0);
        if (!fits) {
            return {};
        }
        ++seen;
        depth += line.opens_branch() ? 1 : 0;
        depth -= line.directive == "endif" ? 1 : 0;
    }
    return depth == 0 ? macro : std::string_view();
}

} // namespace clbuf::detail
