#include "kernel/source.hpp"

#include "base/text.hpp"
#include "kernel/source_lines.hpp"

#include <algorithm>
#include <map>

namespace clbuf::detail {
namespace {

/// Quotes text as an OpenCL C string literal.
std::string to_literal(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = byte >= ' ' && byte <= '~' && letter != '"' && letter != '\\' && letter != '?';
        quoted += plain ? std::string(1, letter) : fmt::format("\\{:03o}", byte);
    }
    return quoted + '"';
}

bool is_pragma_once(const SourceLine& line) {
    return line.directive == "pragma" && line.code == "once";
}

/// Only the compiler knows which branches count. So includes are expanded in all of them, and their faults become
/// `#error` lines. A guarded file is left out where its guard is sure to be defined, which keeps the text small.
class Flattener {
public:
    explicit Flattener(const Recipe& recipe) : options_(recipe.options), finder_(recipe) {}

    std::string run() {
        text_ = "#line 1 \"<defines>\"\n";
        for (const auto& [name, value] : options_.defines) {
            if (name.empty() || (name + value).find_first_of("\r\n") != std::string::npos || value.ends_with('\\')) {
                fail("the define '{}' needs a name, and must fit on one line", name);
            }
            text_ += fmt::format("#define {} {}\n", name, value);
            note_definition(name, "");
        }
        add(finder_.main_file());
        return std::move(text_);
    }

    const SourceFinder& finder() const { return finder_; }

private:
    struct Guard {
        std::string macro;
        /// How many branches were open when it was defined.
        std::size_t depth;
    };

    void add(const SourceFile& file) {
        const std::vector<SourceLine> lines = split_lines(file.text);
        const bool once = std::ranges::any_of(lines, is_pragma_once);
        std::string guard(include_guard(lines));
        if (once) {
            guard = fmt::format("CLBUF_ONCE_{}", once_ids_.try_emplace(file.identity, once_ids_.size()).first->second);
        } else if (const auto found = definers_.find(guard);
                   found != definers_.end() && found->second != file.identity) {
            guard.clear();
        }
        if (std::ranges::count(guards_, guard, &Guard::macro) > 0) {
            return;
        }
        if (!guard.empty()) {
            guards_.push_back({guard, depth_});
        }
        open_.push_back(&file);
        text_ += once ? fmt::format("#ifndef {0}\n#define {0}\n", guard) : "";
        resume(file, 1);
        // A guard's own branch is not in doubt.
        std::ptrdiff_t level = guard.empty() || once ? 0 : -1;
        for (const SourceLine& line : lines) {
            follow_branches(line, level);
            add_line(line, file);
        }
        if (lines.back().ends_in_comment) {
            text_ += "*/\n";
            resume(file,
                   std::ranges::find(lines.rbegin(), lines.rend(), false, &SourceLine::starts_in_comment)->number);
            text_ += "#error this comment is never closed\n";
        }
        // The first newline ends a last line that has a backslash.
        text_ += once ? "\n#endif\n" : "\n";
        open_.pop_back();
    }

    void follow_branches(const SourceLine& line, std::ptrdiff_t& level) {
        if (line.opens_branch() && ++level > 0) {
            ++depth_;
        } else if (line.closes_branch() && level > 0) {
            std::erase_if(guards_, [this](const Guard& guard) { return guard.depth >= depth_; });
            if (line.directive == "endif") {
                --level;
                --depth_;
            }
        }
    }

    void add_line(const SourceLine& line, const SourceFile& file) {
        if (line.directive == "include" || is_pragma_once(line)) {
            text_ += line.starts_in_comment ? "*/\n" : "";
            if (line.directive == "include") {
                resume(file, line.number);
                include(line, file);
            }
            resume(file, line.next_number - (line.ends_in_comment ? 1 : 0));
            text_ += line.ends_in_comment ? "/*\n" : "";
            return;
        }
        text_ += line.text;
        if (line.directive == "define" || line.directive == "undef") {
            note_definition(line.first_word(), line.directive == "define" ? file.identity : "");
        }
        // A branch that the compiler skips hides its #line directives, but not its length.
        stale_numbers_ = stale_numbers_ || line.closes_branch();
        if (stale_numbers_ && !line.ends_in_comment) {
            resume(file, line.next_number);
        }
    }

    /// A macro that several files define, or that is undefined again, guards none of them.
    void note_definition(std::string_view macro, const std::string& definer) {
        std::string& known = definers_.try_emplace(std::string(macro), definer).first->second;
        known = known == definer ? known : "";
    }

    void resume(const SourceFile& file, std::size_t line) {
        text_ += fmt::format("#line {} {}\n", line, to_literal(file.path.string()));
        stale_numbers_ = false;
    }

    void include(const SourceLine& line, const SourceFile& includer) {
        if (text_.size() > largest_source) {
            fail<BuildError>("'{}' is larger than the limit of {} with its includes", open_.front()->path.string(),
                             byte_size(largest_source));
        }
        const auto macro = options_.defines.find(line.code);
        const std::string_view target = macro != options_.defines.end() ? macro->second : line.code;
        if (target.find_first_of("\"<") != 0) {
            text_ += "#error an #include takes a file name in quotes, or a macro from the module's defines\n";
            return;
        }
        const std::string_view name = target.substr(1, target.find_first_of("\">", 1) - 1);
        const auto file = finder_.included(name, includer);
        if (!file) {
            text_ +=
                fmt::format("#error cannot find the include '{}'; looked beside '{}'", name, includer.path.string());
            for (const std::filesystem::path& folder : options_.include_folders) {
                text_ += fmt::format(", in '{}'", folder.string());
            }
            text_ += '\n';
        } else if (const std::string cycle = cycle_through(*file); !cycle.empty()) {
            text_ += fmt::format("#error include cycle: {}\n", cycle);
        } else {
            add(*file);
        }
    }

    /// A file may be entered a second time, since a condition can end the cycle.
    std::string cycle_through(const SourceFile& file) const {
        if (std::ranges::count(open_, file.identity, &SourceFile::identity) < 2) {
            return "";
        }
        std::string cycle = file.path.string();
        for (auto link = open_.rbegin();; ++link) {
            cycle.insert(0, (*link)->path.string() + " -> ");
            if ((*link)->identity == file.identity) {
                return cycle;
            }
        }
    }

    const ModuleOptions& options_;
    SourceFinder finder_;
    std::string text_;
    std::vector<const SourceFile*> open_;
    std::map<std::string, std::size_t> once_ids_;
    std::map<std::string, std::string, std::less<>> definers_;
    std::vector<Guard> guards_;
    std::size_t depth_ = 0;
    bool stale_numbers_ = false;
};

} // namespace

std::string flatten(const Recipe& recipe) {
    return Flattener(recipe).run();
}

} // namespace clbuf::detail

std::vector<std::filesystem::path> clbuf::source_paths(const std::filesystem::path& file,
                                                       const ModuleOptions& options) {
    const detail::Recipe recipe{.file = file, .options = options};
    detail::Flattener flattener(recipe);
    try {
        flattener.run();
    } catch (const Error&) {
        // The file at fault is the last one tried, and mending it is a change to watch for.
    }
    std::vector<std::filesystem::path> paths = flattener.finder().tried();
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return paths;
}
