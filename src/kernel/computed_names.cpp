#include "kernel/computed_names.hpp"

#include "kernel/source_lines.hpp"

#include <algorithm>

namespace clbuf::detail {

namespace fs = std::filesystem;

std::size_t count_climbs(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t at = text.find(".."); at != std::string_view::npos; at = text.find("..", at + 2)) {
        ++count;
    }
    return count;
}

ComputedNames::ComputedNames(std::string_view operands, const Macros& macros) {
    for (const std::string_view text : macros.reach(operands)) {
        const Tokens tokens = tokens_of(text);
        pieces_.insert(tokens.begin(), tokens.end());
        levels_up_ += count_climbs(text);
        for (std::size_t open = text.find_first_of("\"<"); open != std::string_view::npos;) {
            const std::size_t close = text.find_first_of(text[open] == '<' ? ">\n" : "\"\n", open + 1);
            if (close == std::string_view::npos) {
                break;
            }
            written_.insert(text.substr(open + 1, close - open - 1));
            open = text.find_first_of("\"<", close + 1);
        }
    }
    // The driver's own macros, such as __OPENCL_VERSION__, stand for numbers that are not known here.
    const auto is_predefined = [](std::string_view word) {
        return (word.starts_with("__") || word.starts_with("CL_")) && !word.starts_with("__has_include") &&
               word != "__VA_ARGS__";
    };
    if (std::ranges::any_of(pieces_, is_predefined)) {
        pieces_.insert({"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"});
    }
}

std::vector<fs::path> ComputedNames::roots() const {
    std::vector<fs::path> found;
    if (has_folders()) {
        found.emplace_back("/");
        for (const std::string_view piece : pieces_) {
            if (const fs::path drive = std::string(piece) + ":/"; piece.size() == 1 && drive.has_root_name()) {
                found.push_back(drive);
            }
        }
    }
    return found;
}

bool ComputedNames::could_be(const fs::path& name) const {
    return can_spell(name.filename().string(), pieces_);
}

std::set<fs::path> ComputedNames::files_from(const fs::path& folder) const {
    std::set<fs::path> files;
    std::set<fs::path> listed;
    std::vector<fs::path> unlisted{""};
    while (!unlisted.empty()) {
        const fs::path here = std::move(unlisted.back());
        unlisted.pop_back();
        std::error_code error;
        if (!listed.insert(fs::canonical(folder / here, error)).second) {
            continue;
        }
        if (levels_up_ > 0) {
            unlisted.push_back(here / "..");
        }
        for (fs::directory_iterator entry(folder / here, error), end; entry != end; entry.increment(error)) {
            if (!could_be(entry->path())) {
                continue;
            }
            if (std::error_code gone; !entry->is_directory(gone)) {
                files.insert(here / entry->path().filename());
            } else if (has_folders()) {
                unlisted.push_back(here / entry->path().filename());
            }
        }
    }
    return files;
}

} // namespace clbuf::detail
