#pragma once

#include <clbuf/module.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clbuf::detail {

/// The files under cl/clbuf, which any module may include.
const Sources& builtin_kernels();

/// All that it takes to put a module's text together.
struct Recipe {
    /// A path on disk or, when `in_memory`, in `options.sources`.
    std::filesystem::path file;
    bool in_memory = false;
    ModuleOptions options;
};

/// A module as one text, which needs no other file.
struct FlatSource {
    std::string text;
    /// The files on disk that went into it.
    std::vector<std::filesystem::path> files;
};

/// Puts the defines first and each include in its place, with `#line` directives that keep the user's files and lines.
/// Drivers differ on paths with spaces, byte-order marks and includes from memory, and never see any this way.
FlatSource flatten(const Recipe& recipe);

} // namespace clbuf::detail
