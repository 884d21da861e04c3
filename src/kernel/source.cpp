#include "kernel/source.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <system_error>

namespace clbuf::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_source = 64 * mib;

struct SourceFile {
    fs::path path;
    bool in_memory;
    std::string text;

    /// The same for every route to the file.
    std::string identity() const { return in_memory ? "memory:" + path.string() : fs::weakly_canonical(path).string(); }
};

std::string read_source(const fs::path& path) {
    std::error_code error;
    const std::size_t size = fs::file_size(path, error);
    if (!error && size > largest_source) {
        fail("cannot read '{}': it is larger than the limit of {}", path.string(), byte_size(largest_source));
    }
    std::ifstream stream(path, std::ios::binary);
    if (error || !stream) {
        fail("cannot read '{}': {}", path.string(), error ? error.message() : std::generic_category().message(errno));
    }
    return {std::istreambuf_iterator<char>(stream), {}};
}

/// Drops a byte-order mark, and ends each line with a plain newline.
std::string normalized(const SourceFile& file) {
    std::string_view text = file.text;
    if (text.find('\0') != std::string_view::npos) {
        fail("'{}' holds zero bytes, so it is UTF-16 or not text; save it as UTF-8", file.path.string());
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string lines;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!text.substr(at).starts_with("\r\n")) {
            lines += text[at] == '\r' ? '\n' : text[at];
        }
    }
    return lines.ends_with('\n') ? lines : lines + '\n';
}

/// As an OpenCL C string literal.
std::string literal(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        quoted += byte < 32 || byte > 126 || letter == '"' || letter == '\\' ? fmt::format("\\{:03o}", byte)
                                                                             : std::string(1, letter);
    }
    return quoted + '"';
}

/// A line without its comments. `in_comment` carries a block comment from one line to the next.
std::string code_of(std::string_view line, bool& in_comment) {
    std::string code;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (quote == 0 && pair == (in_comment ? "*/" : "/*")) {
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
            } else if (line[at] == '"' || line[at] == '\'') {
                quote = quote == 0 ? line[at] : quote == line[at] ? '\0' : quote;
            }
        }
    }
    return code;
}

struct Directive {
    std::string_view name;
    std::string_view rest;
};

Directive directive_in(std::string_view code) {
    code = trimmed(code);
    if (!code.starts_with('#')) {
        return {};
    }
    code = trimmed(code.substr(1));
    const std::size_t end = std::min(code.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), code.size());
    return {code.substr(0, end), trimmed(code.substr(end))};
}

class Flattener {
public:
    explicit Flattener(const ModuleOptions& options) : options_(options) {}

    std::optional<SourceFile> from_memory(const fs::path& path) const {
        const fs::path normal = path.lexically_normal();
        for (std::size_t set = 0; set <= options_.sources.size(); ++set) {
            const auto& files = (set < options_.sources.size() ? options_.sources[set] : builtin_kernels()).files();
            if (const auto found = files.find(normal.generic_string()); found != files.end()) {
                return SourceFile{normal, true, found->second};
            }
        }
        return std::nullopt;
    }

    void add(const SourceFile& file) {
        const std::string text = normalized(file);
        const std::string identity = file.identity();
        if (!file.in_memory) {
            result.files.push_back(file.path);
        }
        open_.push_back({identity, file.path.string()});
        const std::size_t start = result.text.size();
        const auto resume_at = [&](std::size_t line) {
            result.text += fmt::format("#line {} {}\n", line, literal(file.path.string()));
        };
        resume_at(1);

        bool once = false;
        bool in_comment = false;
        for (std::size_t at = 0, number = 1; at < text.size();) {
            std::size_t end = text.find('\n', at);
            while (end > at && text[end - 1] == '\\' && end + 1 < text.size()) {
                end = text.find('\n', end + 1);
            }
            const std::string_view line = std::string_view(text).substr(at, end + 1 - at);
            const std::size_t first_line = std::exchange(number, number + std::ranges::count(line, '\n'));
            at = end + 1;

            const bool began_in_comment = in_comment;
            const std::string code = code_of(line, in_comment);
            const Directive directive = directive_in(code);
            const bool is_once = directive.name == "pragma" && directive.rest == "once";
            const bool is_include = directive.name == "include" && directive.rest.find_first_of("\"<") == 0;
            if (is_once || is_include) {
                result.text += began_in_comment ? "*/\n" : "";
                once = once || is_once;
                if (is_include) {
                    resume_at(first_line);
                    include(directive.rest.substr(1, directive.rest.find_first_of("\">", 1) - 1), file);
                }
                resume_at(number - (in_comment ? 1 : 0));
                result.text += in_comment ? "/*\n" : "";
            } else {
                result.text += line;
                // A branch that the compiler skips hides its #line directives, but not its length.
                if (!in_comment && (directive.name.starts_with("el") || directive.name == "endif")) {
                    resume_at(number);
                }
            }
        }
        if (once) {
            const std::size_t id = once_ids_.try_emplace(identity, once_ids_.size()).first->second;
            result.text.insert(start, fmt::format("#ifndef CLBUF_ONCE_{0}\n#define CLBUF_ONCE_{0}\n", id));
            result.text += "#endif\n";
        }
        open_.pop_back();
    }

    FlatSource result;

private:
    std::optional<SourceFile> find(const fs::path& name, const SourceFile& includer) const {
        const auto from_disk = [](const fs::path& path) -> std::optional<SourceFile> {
            std::error_code ignored;
            return fs::is_regular_file(path, ignored) ? std::optional(SourceFile{path, false, read_source(path)})
                                                      : std::nullopt;
        };
        const fs::path beside = includer.path.parent_path() / name;
        auto found = includer.in_memory ? from_memory(beside) : from_disk(beside);
        found = found ? found : from_memory(name);
        for (const fs::path& folder : options_.include_folders) {
            found = found ? found : from_disk(folder / name);
        }
        return found || !name.is_absolute() ? found : from_disk(name);
    }

    /// Faults become `#error`, because only the compiler knows whether the include is in a branch that counts.
    void include(std::string_view name, const SourceFile& includer) {
        if (result.text.size() > largest_source) {
            fail<BuildError>("'{}' is larger than the limit of {} with its includes", open_.front().second,
                             byte_size(largest_source));
        }
        const auto file = find(name, includer);
        if (!file) {
            std::string places = fmt::format("beside '{}'", includer.path.string());
            for (const fs::path& folder : options_.include_folders) {
                places += fmt::format(", in '{}'", folder.string());
            }
            result.text += fmt::format("#error cannot find the include '{}'; looked {}\n", name, places);
        } else if (const std::string identity = file->identity();
                   std::ranges::count(open_, identity, &Open::first) > 1) {
            // A file may be entered a second time, since its include guard can end the cycle.
            std::string cycle;
            for (auto link = open_.rbegin(); cycle.empty() || (link - 1)->first != identity; ++link) {
                cycle.insert(0, link->second + " -> ");
            }
            result.text += fmt::format("#error include cycle: {}{}\n", cycle, file->path.string());
        } else {
            add(*file);
        }
    }

    using Open = std::pair<std::string, std::string>; // identity and path

    const ModuleOptions& options_;
    std::vector<Open> open_;
    std::map<std::string, std::size_t> once_ids_;
};

} // namespace

FlatSource flatten(const Recipe& recipe) {
    Flattener flattener(recipe.options);
    flattener.result.text = "#line 1 \"<defines>\"\n";
    for (const auto& [name, value] : recipe.options.defines) {
        if (name.empty() || (name + value).find_first_of("\r\n") != std::string::npos) {
            fail("the define '{}' needs a name, and must fit on one line", name);
        }
        flattener.result.text += fmt::format("#define {} {}\n", name, value);
    }
    const auto file = recipe.in_memory ? flattener.from_memory(recipe.file)
                                       : SourceFile{recipe.file, false, read_source(recipe.file)};
    if (!file) {
        std::vector<std::string> names;
        for (const auto& [path, text] : recipe.options.sources.front().files()) {
            names.push_back(path);
        }
        fail("there is no '{}' among the sources in memory, which are: {}", recipe.file.string(), joined(names, ", "));
    }
    flattener.add(*file);
    return std::move(flattener.result);
}

} // namespace clbuf::detail
