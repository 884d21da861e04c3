#pragma once

#include <clbuf/module.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clbuf::detail {

/// The files under cl/clbuf, which any module may include.
const Sources& builtin_kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

/// The limit on a file, and on a module with its includes.
inline constexpr std::size_t largest_source = std::size_t{64} << 20;

/// All that it takes to put a module's text together.
struct Recipe {
    /// A path on disk or, when `in_memory`, in `options.sources`.
    std::filesystem::path file;
    bool in_memory = false;
    ModuleOptions options;
    /// Their files stand in for those in memory.
    std::vector<std::filesystem::path> kernel_folders;
    /// What relative paths start from, even if the application moves on to another working folder.
    std::filesystem::path base;
};

struct SourceFile {
    /// As diagnostics show it.
    std::filesystem::path path;
    /// Its path among the sources in memory, also when a file on disk stands in for it.
    std::optional<std::filesystem::path> embedded_as;
    /// The same for every route to the file.
    std::string identity;
    /// With no byte-order mark, and a plain newline after every line.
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
