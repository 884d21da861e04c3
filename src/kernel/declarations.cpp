#include "kernel/declarations.hpp"

#include "base/text.hpp"
#include "kernel/source_lines.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace clbuf::detail {
namespace {

using Tokens = std::vector<std::string_view>;

/// The words and single signs of the code.
Tokens tokens_of(const std::vector<SourceLine>& lines) {
    Tokens tokens;
    for (const SourceLine& line : lines) {
        for (std::string_view rest = line.code; line.directive.empty() && !rest.empty();) {
            tokens.push_back(rest.substr(0, std::max<std::size_t>(leading_word(rest).size(), 1)));
            rest = trimmed(rest.substr(tokens.back().size()));
        }
    }
    return tokens;
}

/// The type in one parameter's declaration, or nothing if that has no plain form.
std::string type_in(Tokens words) {
    static constexpr std::array<std::string_view, 13> qualifiers{
        "global", "constant", "local", "private",   "const",      "volatile",  "restrict",
        "signed", "unsigned", "*",     "read_only", "write_only", "read_write"};
    std::erase_if(words, [](std::string_view word) {
        return std::ranges::count(qualifiers, word.substr(word.starts_with("__") ? 2 : 0)) > 0;
    });
    const bool tagged = words.size() == 3 && (words[0] == "struct" || words[0] == "union" || words[0] == "enum");
    return words.size() == 2 || tagged ? joined(std::span(words).first(words.size() - 1), " ") : "";
}

} // namespace

Declarations::Declarations(std::string_view text) {
    const std::vector<SourceLine> lines = split_lines(text);
    const Tokens tokens = tokens_of(lines);
    const auto end = tokens.end();
    const auto is_kernel = [](std::string_view token) { return token == "kernel" || token == "__kernel"; };
    for (auto at = std::find_if(tokens.begin(), end, is_kernel); at != end; at = std::find_if(at, end, is_kernel)) {
        const auto open = std::find(std::find(at, end, "void"), end, "(");
        at = std::find(open, end, ")");
        if (at != end && (at - open == 1 || (at - open == 2 && open[1] == "void"))) {
            kernels_without_parameters.emplace(open[-1]);
        }
        for (auto before = open; before != at;) {
            const auto after = std::find(before + 1, at, ",");
            types.insert(type_in({before + 1, after}));
            before = after;
        }
    }
    types.erase("");
    for (const SourceLine& line : lines) {
        if (line.directive == "define") {
            types.erase(std::string(line.first_word()));
        }
    }
}

} // namespace clbuf::detail
