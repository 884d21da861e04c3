#pragma once

#include <clbuf/module.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clbuf::detail {

/// The files under cl/clbuf, which any module may include.
const Sources& builtin_kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

/// The limit in bytes on a file, and on a module with its includes.
inline constexpr std::size_t largest_source = std::size_t{64} << 20;

/// All that it takes to put a module's text together.
struct Recipe {
    /// The module's main file: a path on disk or, when `in_memory`, in `options.sources`.
    std::filesystem::path file;
    bool in_memory = false;
    ModuleOptions options;
    /// Files in these folders stand in for those in memory that have the same relative path.
    std::vector<std::filesystem::path> kernel_folders;
    /// The folder that relative paths start from, even if the application moves on to another working folder.
    std::filesystem::path base;
};

struct SourceFile {
    /// The path that diagnostics show.
    std::filesystem::path path;
    /// Its path among the sources in memory, also when a file on disk stands in for it.
    std::optional<std::filesystem::path> embedded_as;
    /// A key that is the same however the file was reached.
    std::string identity;
    /// The contents, with no byte-order mark and with a plain newline after every line.
    std::string text;
};

/// Finds and reads the files of a recipe.
class SourceFinder {
public:
    explicit SourceFinder(const Recipe& recipe) : recipe_(recipe) {}

    SourceFile main_file();
    std::optional<SourceFile> included(const std::filesystem::path& name, const SourceFile& includer);

    /// Every path on disk that was tried, whether or not a file was there.
    const std::vector<std::filesystem::path>& tried() const noexcept { return tried_; }

private:
    SourceFile read(const std::filesystem::path& path) const;
    std::optional<SourceFile> from_disk(const std::filesystem::path& path);
    std::optional<SourceFile> from_memory(const std::filesystem::path& path);

    const Recipe& recipe_;
    std::vector<std::filesystem::path> tried_;
};

} // namespace clbuf::detail
