#include "kernel/recipe.hpp"

#include "base/text.hpp"
#include "os/os.hpp"

#include <algorithm>

namespace clbuf::detail {
namespace {

/// Takes the first option off `flags`, with any quotes in it. Blanks between quotes do not end it.
std::string_view take_option(std::string_view& flags) {
    flags = trimmed(flags);
    std::size_t end = 0;
    for (char quote = 0; end < flags.size() && (quote != 0 || static_cast<unsigned char>(flags[end]) > ' '); ++end) {
        if (flags[end] == '\\' && flags.substr(end + 1).find_first_of(" \"") == 0) {
            ++end;
        } else if (flags[end] == quote) {
            quote = 0;
        } else if (quote == 0 && (flags[end] == '"' || flags[end] == '\'') &&
                   flags.find(flags[end], end + 1) != std::string_view::npos) {
            quote = flags[end];
        }
    }
    const std::string_view option = flags.substr(0, end);
    flags.remove_prefix(end);
    return option;
}

std::string unquoted_path(std::string_view text) {
    const bool quoted = text.size() > 1 && text.find_first_of("\"'") == 0 && text.back() == text.front();
    std::string path(quoted ? text.substr(1, text.size() - 2) : text);
    for (std::size_t at = path.find("\\ "); at != std::string::npos; at = path.find("\\ ", at)) {
        path.erase(at, 1);
    }
    return path;
}

} // namespace

Recipe::Recipe(std::filesystem::path main_file, bool is_in_memory, ModuleOptions given,
               std::vector<std::filesystem::path> stand_in_folders)
    : file(std::move(main_file)), in_memory(is_in_memory), options(std::move(given)),
      kernel_folders(std::move(stand_in_folders)) {
    std::error_code no_working_folder;
    base = std::filesystem::current_path(no_working_folder) / ".";
    for (const auto& [name, value] : options.defines) {
        if (name.empty() || (name + value).find_first_of("\r\n") != std::string::npos || value.ends_with('\\')) {
            fail("the define '{}' needs a name, and must fit on one line", name);
        }
    }

    std::vector<std::string> kept;
    for (std::string_view flags = options.flags; !trimmed(flags).empty();) {
        const std::string_view option = take_option(flags);
        const bool stands_apart = option == "-I" || option == "-D" || option == "-include";
        const std::string_view value =
            stands_apart ? take_option(flags) : option.substr(std::min<std::size_t>(option.size(), 2));
        if (option.starts_with("-I") && !value.empty()) {
            options.include_folders.push_back(os::to_path(unquoted_path(value)));
            continue;
        }
        kept.push_back(stands_apart ? fmt::format("{} {}", option, value) : std::string(option));
        if (option.starts_with("-D")) {
            flags_as_directives += fmt::format("#define {}\n", unquoted_path(value));
        } else if (option == "-include") {
            // Like the option, this looks in every folder.
            flags_as_directives += fmt::format("#include_next \"{}\"\n", unquoted_path(value));
        }
    }
    options.flags = joined(kept, " ");
}

} // namespace clbuf::detail
