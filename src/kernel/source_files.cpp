#include "kernel/source_files.hpp"

#include "base/text.hpp"
#include "kernel/computed_names.hpp"
#include "os/os.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace clbuf::detail {
namespace {

namespace fs = std::filesystem;

/// The limit in bytes on a file.
constexpr std::size_t largest_source = std::size_t{64} << 20;

std::string plain_lines(std::string text) {
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::size_t kept = std::min(text.find('\r'), text.size());
    for (std::size_t at = kept; at < text.size(); ++at) {
        if (text[at] != '\r' || text[at + 1] != '\n') {
            text[kept++] = text[at] == '\r' ? '\n' : text[at];
        }
    }
    text.resize(kept);
    return text;
}

std::string read_source(const Recipe& recipe, const fs::path& path) {
    std::error_code error;
    const std::size_t size = fs::file_size(recipe.absolute(path), error);
    if (error) {
        fail("cannot read '{}': {}", path.string(), error.message());
    }
    if (size > largest_source) {
        fail("cannot read '{}': it is larger than the limit of {}", path.string(), byte_size(largest_source));
    }
    std::ifstream stream(recipe.absolute(path), std::ios::binary);
    if (!stream) {
        fail("cannot read '{}': {}", path.string(), std::generic_category().message(errno));
    }
    std::string bytes(size, '\0');
    bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
    return plain_lines(std::move(bytes));
}

/// The name between the quotes or angle brackets that an operand starts with, and those too.
std::optional<std::string_view> written_name(std::string_view operand) {
    const std::size_t close = operand.find(operand.starts_with('<') ? '>' : '"', 1);
    return operand.find_first_of("\"<") == 0 && close != std::string_view::npos
               ? std::optional(operand.substr(0, close + 1))
               : std::nullopt;
}

bool is_include(const Directive& directive) {
    return directive.name.starts_with("include") || directive.name == "import" || directive.name == "embed";
}

/// The recipe's sets of files in memory, and then clbuf's own.
std::vector<const Sources*> sets_in_memory(const Recipe& recipe) {
    std::vector<const Sources*> sets;
    for (const Sources& set : recipe.options.sources) {
        sets.push_back(&set);
    }
    sets.push_back(&builtin_kernels());
    return sets;
}

} // namespace

SourceFiles::SourceFiles(const Recipe& recipe) : recipe_(recipe), folders_(recipe.options.include_folders) {
    // PoCL and NVIDIA look in the working folder of the moment, whatever they are told.
    std::error_code no_working_folder;
    working_folder_ = fs::current_path(no_working_folder) / ".";
    fingerprint_ = fmt::format("{}\n{}\n", recipe.file.string(), recipe.options.flags);
    for (const auto& [name, value] : recipe.options.defines) {
        fingerprint_ += fmt::format("#define {} {}\n", name, value);
        macros_.define(fmt::format("{} {}", name, value));
    }
    if (!recipe.in_memory) {
        folders_.push_back(recipe.file.parent_path());
        from_disk(recipe.file);
        if (files_.empty()) {
            add({recipe.file, std::nullopt, read_source(recipe, recipe.file)});
        }
    } else if (from_memory(recipe.file) == nullptr) {
        std::vector<std::string> names;
        for (const auto& [path, text] : recipe.options.sources.front().files()) {
            names.push_back(path);
        }
        fail("there is no '{}' among the sources in memory, which are: {}", recipe.file.string(), joined(names, ", "));
    }
    if (files_.front().text.find('\0') != std::string::npos) {
        fail("'{}' holds zero bytes, so it is UTF-16 or not text; save it as UTF-8", files_.front().path.string());
    }

    scan(files_.front(), recipe.flags_as_directives);
    // A new file can define macros that lead to more.
    for (std::size_t scanned = 0; scanned < files_.size(); follow_computed()) {
        for (; scanned < files_.size(); ++scanned) {
            scan(files_[scanned], files_[scanned].text);
        }
    }
    for (std::size_t index = 0; index < folders_.size() && !stands_alone_; ++index) {
        fingerprint_ += fmt::format("-I {}\n", recipe.absolute(folders_[index]).string());
    }
}

std::size_t SourceFiles::stamp() const {
    return std::hash<std::string>()(fingerprint_ + times_);
}

void SourceFiles::scan(SourceFile& file, std::string_view text) {
    for (Directive& directive : directives_in(text)) {
        const bool includes = is_include(directive);
        stands_alone_ = stands_alone_ && !includes && !(directive.name == "pragma" && directive.rest == "once");
        if (directive.name == "define") {
            macros_.define(directive.rest);
        } else if (const auto name = includes ? written_name(directive.rest) : std::nullopt) {
            follow(file, directive, *name);
        } else if (includes || directive.name == "if" || directive.name == "elif") {
            undecided_.emplace_back(&file, std::move(directive));
        }
    }
}

void SourceFiles::follow(SourceFile& includer, const Directive& include, std::string_view name) {
    const fs::path path = os::to_path(name.substr(1, name.size() - 2));
    const std::size_t at = include.written.find(name);
    // Between files in memory, clbuf names the file, so that none in the working folder can take its place.
    if (includer.embedded_as && path.is_relative() && include.name == "include" && at != std::string_view::npos) {
        const SourceFile* target = from_memory(includer.embedded_as->parent_path() / path);
        if (target == nullptr &&
            std::ranges::none_of(folders_, [&](const fs::path& folder) { return is_on_disk(folder / path); })) {
            target = from_memory(path);
        }
        if (target != nullptr) {
            includer.links.push_back({include.written.substr(at, name.size()), target});
            return;
        }
    }
    // Every preprocessor looks for a quoted name beside the includer first.
    if (const fs::path beside = includer.path.parent_path() / path;
        !includer.embedded_as && include.name == "include" && name.starts_with('"') && is_on_disk(beside)) {
        from_disk(beside);
    } else {
        look_everywhere(includer, path);
    }
}

void SourceFiles::look_everywhere(const SourceFile& includer, const fs::path& name) {
    levels_up_ = std::max(levels_up_, count_climbs(name.string()));
    if (includer.embedded_as) {
        from_memory(includer.embedded_as->parent_path() / name);
    } else {
        from_disk(includer.path.parent_path() / name);
    }
    from_disk(working_folder_ / name);
    for (const fs::path& folder : folders_) {
        from_disk(folder / name);
    }
    from_memory(name);
}

void SourceFiles::follow_computed() {
    const Words asking = macros_.leading_to({"__has_include", "__has_include_next"});
    const auto asks = [&](const std::string& condition) {
        return std::ranges::any_of(asking, [&](auto word) { return condition.find(word) != std::string::npos; });
    };
    std::string operands;
    std::vector<const SourceFile*> includers;
    for (const auto& [file, directive] : undecided_) {
        if (is_include(directive) || asks(directive.rest)) {
            operands += directive.rest + '\n';
            includers.push_back(file);
        }
    }
    if (includers.empty()) {
        return;
    }
    includers.erase(std::unique(includers.begin(), includers.end()), includers.end());
    stands_alone_ = false;
    fingerprint_ += working_folder_.string() + '\n';

    const ComputedNames names(operands, macros_);
    levels_up_ = std::max(levels_up_, names.levels_up());
    std::set<fs::path> starts(folders_.begin(), folders_.end());
    starts.insert(working_folder_);
    std::ranges::copy(names.roots(), std::inserter(starts, starts.end()));
    for (const SourceFile* includer : includers) {
        for (const std::string_view name : names.written()) {
            look_everywhere(*includer, os::to_path(name));
        }
        if (!includer->embedded_as) {
            starts.insert(includer->path.parent_path());
        }
    }
    for (const fs::path& start : starts) {
        for (const fs::path& name : names.files_from(recipe_.absolute(start))) {
            from_disk(start / name);
        }
    }
    for (const fs::path& folder : recipe_.kernel_folders) {
        std::error_code error;
        for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
            if (names.could_be(entry->path())) {
                from_memory(entry->path().lexically_relative(folder));
            }
        }
    }
    for (const Sources* set : sets_in_memory(recipe_)) {
        for (const auto& [name, text] : set->files()) {
            if (const fs::path path = os::to_path(name); names.could_be(path)) {
                from_memory(path);
            }
        }
    }
}

bool SourceFiles::is_on_disk(const fs::path& path) {
    tried_.insert(path);
    std::error_code ignored;
    return fs::is_regular_file(recipe_.absolute(path), ignored);
}

void SourceFiles::from_disk(const fs::path& path) {
    if (!followed_.insert(path).second || !is_on_disk(path)) {
        return;
    }
    std::error_code ignored;
    const fs::path whole = recipe_.absolute(path);
    const fs::path real = fs::canonical(whole, ignored);
    fingerprint_ += fmt::format("{} is {}\n", whole.string(), real.string());
    // A link to a file has its own folder to include from.
    if (!read_.insert(fs::canonical(whole.parent_path(), ignored) / whole.filename()).second) {
        return;
    }
    const auto time = fs::last_write_time(whole, ignored).time_since_epoch().count();
    times_ += fmt::format(" {}", time);
    try {
        add({path, std::nullopt, read_source(recipe_, path)});
    } catch (const ArgumentError& error) {
        // The driver may never ask for it, and will complain if it does.
        fingerprint_ += fmt::format("{} at {}\n", error.what(), time);
    }
}

const SourceFile* SourceFiles::from_memory(const fs::path& name) {
    const fs::path normal = name.lexically_normal();
    const auto [known, is_new] = embedded_.try_emplace(normal);
    if (!is_new) {
        return known->second;
    }
    for (const fs::path& folder : recipe_.kernel_folders) {
        if (const fs::path stand_in = folder / normal; normal.is_relative() && is_on_disk(stand_in)) {
            return known->second = &add({stand_in, normal, read_source(recipe_, stand_in)});
        }
    }
    for (const Sources* set : sets_in_memory(recipe_)) {
        if (const auto found = set->files().find(normal.generic_string()); found != set->files().end()) {
            return known->second = &add({normal, normal, plain_lines(found->second)});
        }
    }
    return nullptr;
}

const SourceFile& SourceFiles::add(SourceFile file) {
    levels_up_ = std::max(levels_up_, count_climbs(file.embedded_as.value_or("").string()));
    fingerprint_ +=
        fmt::format("{} {} {:x}\n", file.path.string(), file.text.size(), std::hash<std::string>()(file.text));
    return files_.emplace_back(std::move(file));
}

} // namespace clbuf::detail

std::vector<std::filesystem::path> clbuf::source_paths(const std::filesystem::path& file,
                                                       const ModuleOptions& options) {
    try {
        const detail::Recipe recipe(file, false, options);
        const detail::SourceFiles sources(recipe);
        return {sources.tried().begin(), sources.tried().end()};
    } catch (const ArgumentError&) {
        return {file}; // mending it is the change to watch for
    }
}
