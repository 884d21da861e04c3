#pragma once

#include <clbuf/module.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace clbuf::detail {

/// All that it takes to find a module's files and to build them.
struct Recipe {
    /// Moves each `-I` in the options' flags to their `include_folders`. Throws if a define is malformed.
    Recipe(std::filesystem::path main_file, bool is_in_memory, ModuleOptions given,
           std::vector<std::filesystem::path> stand_in_folders = {});

    /// Where a path that the user gave lies, even if the application has moved on to another working folder.
    std::filesystem::path absolute(const std::filesystem::path& path) const { return base / path; }

    /// The module's main file: a path on disk or, when `in_memory`, in `options.sources`.
    std::filesystem::path file;
    bool in_memory;
    ModuleOptions options;
    /// Files in these folders stand in for those in memory that have the same relative path.
    std::vector<std::filesystem::path> kernel_folders;
    /// The working folder at the time of loading. It ends in a dot, which marks the paths that were given as relative.
    std::filesystem::path base;
    /// The `-D` and `-include` options among the flags, as lines of a source file.
    std::string flags_as_directives;
};

} // namespace clbuf::detail
