#include "kernel/compiler_input.hpp"

#include "base/text.hpp"
#include "kernel/diagnostics.hpp"
#include "os/os.hpp"

#include <algorithm>
#include <fstream>

namespace clbuf::detail {
namespace {

namespace fs = std::filesystem;

std::string as_header_name(const fs::path& path) {
    const std::string name = os::name_for_driver(path);
    return name.find('"') == std::string::npos ? fmt::format("\"{}\"", name) : fmt::format("<{}>", name);
}

/// Drivers split their options at blanks, and differ on quotes: PoCL 3.1 takes none.
bool needs_quotes(const fs::path& path) {
    return path.generic_string().find_first_of(" \t\n\"'\\") != std::string::npos;
}

/// Makes a folder that is new and this user's alone. PoCL's own cache goes by the options, which name the folder, so a
/// module gets the same name each time that it is free.
fs::path make_private_folder(std::size_t digest) {
    for (std::size_t attempt = 0;; ++attempt) {
        fs::path folder = fs::absolute(fs::temp_directory_path()) / fmt::format("clbuf-{:x}-{}", digest, attempt);
        if (!fs::exists(fs::symlink_status(folder)) && fs::create_directory(folder)) {
            fs::permissions(folder, fs::perms::owner_all);
            if (fs::is_empty(folder)) {
                return folder;
            }
        }
    }
}

} // namespace

void CompilerInput::Remove::operator()(const fs::path* folder) const noexcept {
    std::error_code ignored;
    fs::remove_all(*folder, ignored);
    delete folder;
}

CompilerInput::CompilerInput(const SourceFiles& sources) : sources_(sources), options_(sources.recipe().options.flags) {
    const Recipe& recipe = sources.recipe();
    const SourceFile& main = sources.files().front();
    text_ = line_directive(1, "<defines>");
    for (const auto& [name, value] : recipe.options.defines) {
        text_ += fmt::format("#define {} {}\n", name, value);
    }
    if (sources.stands_alone()) {
        // The first newline ends a last line that has a backslash.
        text_ += line_directive(1, main.path.string()) + main.text + "\n\n";
        return;
    }
    try {
        // A driver may key its own cache on this text alone, and so miss a change to a file.
        text_ += fmt::format("// {:x}\n#include {}\n", sources.stamp(),
                             as_header_name(main.embedded_as ? place_of(main) : recipe.absolute(main.path)));
        for (const fs::path& folder : sources.folders()) {
            add_folder(recipe.absolute(folder));
        }
        for (const SourceFile& file : sources.files()) {
            if (file.embedded_as) {
                write_out(file);
            }
        }
        if (std::ranges::any_of(sources.files(), [](const SourceFile& file) { return file.embedded_as.has_value(); })) {
            add_folder(scratch_folder());
        }
    } catch (const std::system_error& error) {
        fail<Error>("cannot build '{}': its includes need a temporary folder, such as TMPDIR names: {}",
                    recipe.file.string(), error.what());
    }
    for (const SourceFile& file : sources.files()) {
        if (const fs::path whole = recipe.absolute(file.path); os::name_for_driver(whole) != whole.string()) {
            renamed_.emplace_back(os::name_for_driver(whole), file.path.string());
        }
    }
    renamed_.emplace_back(os::name_for_driver(recipe.base / ""), "");
}

const fs::path& CompilerInput::scratch_folder() {
    if (!temporary_) {
        temporary_.reset(new fs::path(make_private_folder(std::hash<std::string>()(sources_.fingerprint()))));
        // It lies so deep that no "../" leads out among other programs' temporary files.
        scratch_ = *temporary_ / "sources";
        for (std::size_t level = 0; level < std::min<std::size_t>(sources_.levels_up(), 64); ++level) {
            scratch_ /= "_";
        }
        fs::create_directories(scratch_);
    }
    return scratch_;
}

fs::path CompilerInput::place_of(const SourceFile& embedded) {
    std::string name = embedded.embedded_as.value_or("").relative_path().generic_string();
    // Windows allows none of these in a file's name, and from_source() calls its text "<source>".
    const auto is_forbidden = [](char sign) { return std::string_view("<>:\"|?*").find(sign) != std::string::npos; };
    std::ranges::replace_if(name, is_forbidden, '_');
    return (scratch_folder() / os::to_path(name)).lexically_normal();
}

void CompilerInput::write_out(const SourceFile& embedded) {
    std::string text = embedded.text;
    std::vector<SourceFile::Link> links = embedded.links;
    std::ranges::sort(links, std::greater(), [](const SourceFile::Link& link) { return link.name.data(); });
    for (const auto& [name, target] : links) {
        text.replace(name.data() - embedded.text.data(), name.size(), as_header_name(place_of(*target)));
    }
    const fs::path place = place_of(embedded);
    fs::create_directories(place.parent_path());
    std::ofstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(place, std::ios::binary);
    stream << text;
    stream.close();
    renamed_.emplace_back(os::name_for_driver(place), embedded.path.string());
}

void CompilerInput::add_folder(const fs::path& folder) {
    fs::path given = folder;
    if (needs_quotes(folder) && !needs_quotes(scratch_folder())) {
        const fs::path link = *temporary_ / fmt::format("folder-{}", renamed_.size());
        std::error_code no_links_here;
        fs::create_directory_symlink(folder, link, no_links_here);
        given = no_links_here ? folder : link;
        renamed_.emplace_back(os::name_for_driver(link / ""), os::name_for_driver(folder / ""));
    }
    options_ += fmt::format(" -I {0}{1}{0}", needs_quotes(given) ? "\"" : "", os::name_for_driver(given));
}

std::string CompilerInput::with_users_paths(std::string log) const {
    for (const auto& [drivers, users] : renamed_) {
        for (std::size_t at = log.find(drivers); at != std::string::npos; at = log.find(drivers, at + users.size())) {
            log.replace(at, drivers.size(), users);
        }
    }
    return log;
}

} // namespace clbuf::detail
