#include "kernel/declarations.hpp"

#include "base/text.hpp"
#include "kernel/private_memory.hpp"

#include <algorithm>
#include <span>

namespace clbuf::detail {
namespace {

using TokenRun = std::span<const std::string_view>;

/// A module's files as one text, without comments and directives.
struct Code {
    void add(std::string_view file) {
        std::vector<bool> in_doubt; // for each open branch; an include guard is not in doubt
        std::string guard;
        while (!file.empty()) {
            const std::string line = take_line(file);
            const auto directive = as_directive(line);
            if (!directive) {
                text.append(line) += '\n';
                conditional_letters.resize(text.size(), std::ranges::count(in_doubt, true) > 0);
                continue;
            }
            if (directive->name.starts_with("if")) {
                in_doubt.push_back(true);
            } else if (directive->name == "endif" && !in_doubt.empty()) {
                in_doubt.pop_back();
            } else if (directive->name == "define" && !guard.empty() && leading_word(directive->rest) == guard) {
                in_doubt.back() = false;
            }
            guard = directive->name == "ifndef" ? directive->rest : "";
        }
    }

    /// Whether an `#if` decides about a token of `text`.
    bool is_conditional(std::string_view token) const { return conditional_letters[token.data() - text.data()]; }

    std::string text;
    std::vector<bool> conditional_letters;
};

bool is_tag_keyword(std::string_view word) {
    return word == "struct" || word == "union" || word == "enum";
}

struct Typedef {
    Tokens names;
    /// The tokens outside all brackets.
    Tokens outer;
    bool has_body = false;
};

/// Reads the declaration that follows the keyword `typedef`.
Typedef read_typedef(TokenRun tokens) {
    Typedef found;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 1; at < tokens.size() && depth >= 0; ++at) {
        const std::string_view token = tokens[at];
        if (depth == 0) {
            const std::string_view last = tokens[at - 1];
            if ((token == ";" || token == "," || token == "[" || token == "__attribute__") &&
                leading_word(last) == last && !is_tag_keyword(last)) {
                found.names.push_back(last);
            }
            if (token == ";") {
                break;
            }
            found.outer.push_back(token);
            found.has_body = found.has_body || token == "{";
        }
        depth += (token.find_first_of("{[(") == 0 ? 1 : 0) - (token.find_first_of("}])") == 0 ? 1 : 0);
    }
    // In `typedef float __attribute__((...)) name`, what stands before the attribute is the type.
    std::erase(found.names, found.outer.size() > 1 ? found.outer[0] : "");
    return found;
}

/// The declarations of the kernels that an `#if` decides about, or of the others: from each word that could mean
/// `kernel` to the body.
std::string kernel_heads(const Code& code, const Tokens& tokens, const Macros& macros, bool conditional) {
    const Words keywords = macros.leading_to({"kernel", "__kernel"});
    std::string heads;
    bool in_head = false;
    for (const std::string_view token : tokens) {
        in_head = (in_head || keywords.contains(token)) && token != "{" && token != ";";
        if (in_head && code.is_conditional(token) == conditional) {
            heads.append(token) += ' ';
        }
    }
    return heads;
}

} // namespace

Declarations::Declarations(const SourceFiles& sources) {
    Code code;
    for (const SourceFile& file : sources.files()) {
        code.add(file.text);
    }
    const Tokens tokens = tokens_of(code.text);
    private_memory = estimate_private_memory(tokens, sources.macros());

    // Asking about a name that is not declared fails the build. So where an `#if` can hide a kernel, its types must be
    // declared outside any, or twice, as in both arms of one.
    std::map<std::string_view, int> trust{{"size_t", 2}, {"bool", 2}};
    std::set<std::string> with_body;
    Macros expansions = sources.macros();
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (is_tag_keyword(tokens[at])) {
            (tokens[at + 2] == "{" ? with_body : maybe_incomplete).insert(joined(TokenRun(&tokens[at], 2), " "));
        } else if (tokens[at] == "typedef") {
            const Typedef declared = read_typedef(TokenRun(tokens).subspan(at));
            const auto is_incomplete = [&](std::string_view word) {
                return word == "void" || is_tag_keyword(word) || maybe_incomplete.contains(std::string(word));
            };
            for (const std::string_view name : declared.names) {
                trust[name] += code.is_conditional(tokens[at]) ? 1 : 2;
                // Where a typedef adds a qualifier, the driver reports the type behind it.
                if (!declared.has_body) {
                    expansions.define(fmt::format("{} {}", name, joined(declared.outer, " ")));
                }
                if (!declared.has_body && std::ranges::any_of(declared.outer, is_incomplete)) {
                    maybe_incomplete.emplace(name);
                }
            }
        }
    }
    std::erase_if(maybe_incomplete, [&](const std::string& name) { return with_body.contains(name); });

    for (const bool conditional : {false, true}) {
        const std::string heads = kernel_heads(code, tokens, sources.macros(), conditional);
        for (const std::string_view text : expansions.reach(heads)) {
            std::string_view last;
            for (const std::string_view word : tokens_of(text)) {
                if (const std::string tag = fmt::format("{} {}", last, word); is_tag_keyword(last)) {
                    if (maybe_incomplete.contains(tag) || with_body.contains(tag)) {
                        parameter_types.insert(tag);
                    }
                } else if (const auto known = trust.find(word);
                           known != trust.end() && known->second >= (conditional ? 2 : 1)) {
                    parameter_types.emplace(word);
                }
                last = word;
            }
        }
    }
}

} // namespace clbuf::detail
