#include "kernel/source_lines.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace clbuf::detail {
namespace {

/// `#`, with its digraph and its trigraph.
constexpr std::array<std::string_view, 3> hash_signs{"#", "%:", "?\?="};

/// Takes off the backslashes at the front that continue a line, with their newlines.
void skip_continuations(std::string_view& text) {
    while (text.starts_with('\\')) {
        const std::size_t end = text.find_first_not_of(" \t", 1);
        if (end == std::string_view::npos || text[end] != '\n') {
            return;
        }
        text.remove_prefix(end + 1);
    }
}

/// The end of the text counts as a newline.
char take_letter(std::string_view& text) {
    const char letter = text.empty() ? '\n' : text.front();
    text.remove_prefix(text.empty() ? 0 : 1);
    if (letter != '\n') {
        skip_continuations(text);
    }
    return letter;
}

void skip_block_comment(std::string_view& text) {
    take_letter(text);
    while (!text.empty() && !(take_letter(text) == '*' && text.starts_with('/'))) {
    }
    take_letter(text);
}

/// Whether only blanks or a comment can lie between the start of the line and the end of `before`.
bool is_at_line_start(std::string_view before) {
    before = before.substr(0, before.find_last_not_of(" \t\f\v") + 1);
    return before.empty() || before.ends_with('\n') || before.ends_with("*/");
}

} // namespace

std::string take_line(std::string_view& text) {
    std::string line;
    skip_continuations(text);
    char quote = 0;
    for (char letter = take_letter(text); letter != '\n'; letter = take_letter(text)) {
        if (quote == 0 && letter == '/' && text.starts_with('*')) {
            skip_block_comment(text);
            letter = ' ';
        } else if (quote == 0 && letter == '/' && text.starts_with('/')) {
            while (take_letter(text) != '\n') {
            }
            break;
        } else if (quote != 0 && letter == '\\' && !text.starts_with('\n')) {
            line += letter;
            letter = take_letter(text);
        } else if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        }
        line += letter;
    }
    return line;
}

std::optional<Directive> as_directive(std::string_view line) {
    line = trimmed(line);
    for (const std::string_view sign : hash_signs) {
        if (line.starts_with(sign)) {
            line = trimmed(line.substr(sign.size()));
            const std::string_view name = leading_word(line);
            return Directive{std::string(name), std::string(trimmed(line.substr(name.size())))};
        }
    }
    return std::nullopt;
}

std::vector<Directive> directives_in(std::string_view text) {
    std::vector<Directive> directives;
    for (const std::string_view sign : hash_signs) {
        for (std::size_t at = text.find(sign); at != std::string_view::npos; at = text.find(sign, at + 1)) {
            if (std::string_view rest = text.substr(at); is_at_line_start(text.substr(0, at))) {
                Directive& found = directives.emplace_back(as_directive(take_line(rest)).value_or(Directive()));
                found.written = text.substr(at, text.size() - rest.size() - at);
            }
        }
    }
    return directives;
}

std::string_view leading_word(std::string_view text) {
    const auto is_letter = [](unsigned char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c >= 0x80;
    };
    return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

Tokens tokens_of(std::string_view text) {
    Tokens tokens;
    while (!text.empty()) {
        const std::string_view token = text.substr(0, std::max<std::size_t>(leading_word(text).size(), 1));
        text.remove_prefix(token.size());
        if (static_cast<unsigned char>(token.front()) > ' ') {
            tokens.push_back(token);
        }
    }
    return tokens;
}

} // namespace clbuf::detail
