#include "kernel/diagnostics.hpp"

#include "base/text.hpp"
#include "kernel/source_lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

namespace clbuf::detail {
namespace {

/// Undoes line_directive()'s quoting of a file name.
std::string from_literal(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        auto byte = static_cast<unsigned char>(quoted[at]);
        if (byte == '\\' && at + 4 < quoted.size()) {
            at = std::from_chars(&quoted[at + 1], &quoted[at + 4], byte, 8).ptr - quoted.data() - 1;
        }
        text += static_cast<char>(byte);
    }
    return text;
}

/// What NVIDIA and Oclgrind call the text that they were given. Their places in it ignore `#line`.
constexpr std::array<std::string_view, 2> names_of_the_text{"<kernel>", "input.cl"};

struct SourcePlace {
    std::string file;
    std::size_t line = 0;
};

/// Where the lines of a driver's text came from.
class Origins {
public:
    explicit Origins(std::string_view text) {
        std::string file;
        for (std::size_t next_line = 1; !text.empty();) {
            const char* const start = text.data();
            const Directive directive = as_directive(take_line(text)).value_or(Directive());
            next_line += std::count(start, text.data(), '\n');
            const std::string_view digits = leading_word(directive.rest);
            if (const auto number = directive.name == "line" ? parse_number(digits) : std::nullopt) {
                const std::string_view literal = trimmed(std::string_view(directive.rest).substr(digits.size()));
                file = literal.empty() ? file : from_literal(literal);
                runs_[next_line] = {file, *number};
            }
        }
    }

    SourcePlace of(std::size_t line) const {
        const auto& [first, place] = *std::prev(runs_.upper_bound(line));
        return {place.file, place.line + line - first};
    }

private:
    std::map<std::size_t, SourcePlace> runs_{{0, {}}}; ///< The key is where each run starts in the text.
};

/// Takes ":NUMBER" off the front of `text`.
std::optional<std::size_t> take_number(std::string_view& text) {
    if (!text.starts_with(':')) {
        return std::nullopt;
    }
    const std::string_view digits = leading_word(text.substr(1));
    text.remove_prefix(1 + digits.size());
    return parse_number(digits);
}

/// PoCL writes "error: PLACE: message" or, in a macro, "error: PLACE <Spelling=PLACE>: message".
/// Other drivers write "PLACE: error: message".
std::string readable_line(std::string_view line, const Origins& origins) {
    std::string_view severity;
    for (const std::string_view word : {"error: ", "warning: ", "note: "}) {
        severity = line.starts_with(word) ? word : severity;
    }
    const std::string_view located = line.substr(severity.size());
    for (std::size_t colon = located.find(':'); colon != std::string_view::npos; colon = located.find(':', colon + 1)) {
        std::string_view rest = located.substr(colon);
        const auto number = take_number(rest);
        const auto column = take_number(rest);
        const std::size_t message = rest.find(rest.starts_with(" <Spelling=") ? ">: " : ": ");
        if (number && column && message != std::string_view::npos) {
            SourcePlace place{std::string(located.substr(0, colon)), *number};
            place = severity.empty() && std::ranges::count(names_of_the_text, place.file) > 0 ? origins.of(place.line)
                                                                                              : place;
            if (place.file.find("\\3") != std::string::npos) {
                place.file = from_literal(fmt::format("\"{}\"", place.file)); // Intel leaves UTF-8 in octal
            }
            return fmt::format("{}:{}:{}: {}{}", place.file, place.line, *column, severity,
                               rest.substr(rest.find(' ', message) + 1));
        }
    }
    return std::string(line);
}

/// Recognises lines that tell the user nothing: PoCL's and Intel's reports of progress, that the main file was
/// included, and what NVIDIA says of every kernel.
bool is_noise(std::string_view line) {
    constexpr std::array starts{"Compilation ", "Linking ",  "Device build ", "Options used by",
                                "remark: ",     "Kernel \"", "Done."};
    return std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); }) ||
           line.starts_with("In file included from <") || line.starts_with("In file included from input.cl:") ||
           (line.starts_with("Device ") && line.find(" failed to build") != std::string_view::npos) ||
           line.find("is a kernel, so overriding noinline attribute") != std::string_view::npos;
}

} // namespace

std::string line_directive(std::size_t line, std::string_view file) {
    std::string literal;
    for (const char letter : file) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = byte >= ' ' && byte <= '~' && letter != '"' && letter != '\\' && letter != '?';
        literal += plain ? std::string(1, letter) : fmt::format("\\{:03o}", byte);
    }
    return fmt::format("#line {} \"{}\"\n", line, literal);
}

std::string readable_log(std::string_view log, std::string_view text) {
    const Origins origins(trimmed(log).empty() ? "" : text);
    std::vector<std::string> lines;
    std::set<std::string> warnings;
    std::istringstream stream{std::string(trimmed(log))};
    for (std::string line; std::getline(stream, line);) {
        // PoCL preprocesses twice, and reports both times.
        const bool repeats = line.starts_with("warning: ") && !warnings.insert(line).second;
        if (!trimmed(line).empty() && !is_noise(line) && !repeats) {
            lines.push_back(readable_line(line, origins));
        }
    }
    return joined(lines, "\n");
}

} // namespace clbuf::detail
