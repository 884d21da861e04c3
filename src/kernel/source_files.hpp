#pragma once

#include "kernel/macros.hpp"
#include "kernel/recipe.hpp"
#include "kernel/source_lines.hpp"

#include <deque>
#include <optional>

namespace clbuf::detail {

/// The files under cl/clbuf, which any module may include.
const Sources& builtin_kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

struct SourceFile {
    /// The path that diagnostics show.
    std::filesystem::path path;
    /// Its path among the sources in memory, also when a file on disk stands in for it.
    std::optional<std::filesystem::path> embedded_as;
    /// The contents, with no byte-order mark and with plain newlines.
    std::string text;

    /// A place where a file in memory includes another: the name with its quotes, as a view of `text`.
    struct Link {
        std::string_view name;
        const SourceFile* target;
    };
    std::vector<Link> links;
};

/// Every file that the driver's preprocessor could read for a recipe, as it is now. No driver tells which ones it did
/// read, so this follows the includes of all branches into all folders. Too many only costs a needless build.
class SourceFiles {
public:
    /// Throws ArgumentError if the main file cannot be read. The recipe must outlive this object.
    explicit SourceFiles(const Recipe& recipe);
    SourceFiles(const SourceFiles&) = delete;
    SourceFiles& operator=(const SourceFiles&) = delete;

    const Recipe& recipe() const noexcept { return recipe_; }
    /// The main file comes first.
    const std::deque<SourceFile>& files() const noexcept { return files_; }
    const Macros& macros() const noexcept { return macros_; }

    /// Whether the main file has no directive that needs it to be a file, such as `#include`.
    bool stands_alone() const noexcept { return stands_alone_; }
    /// The folders on disk to include from, in order.
    const std::vector<std::filesystem::path>& folders() const noexcept { return folders_; }
    /// The most folders that a name can climb from among the sources in memory.
    std::size_t levels_up() const noexcept { return levels_up_; }
    /// Every path on disk that was tried, whether or not a file was there.
    const std::set<std::filesystem::path>& tried() const noexcept { return tried_; }

    /// Differs whenever a build could: it covers the options, each file's contents, and which names lead to a file.
    const std::string& fingerprint() const noexcept { return fingerprint_; }
    /// Differs also after a file on disk was changed and changed back.
    std::size_t stamp() const;

private:
    void scan(SourceFile& file, std::string_view text);
    void follow(SourceFile& includer, const Directive& include, std::string_view name);
    void follow_computed();
    void look_everywhere(const SourceFile& includer, const std::filesystem::path& name);

    bool is_on_disk(const std::filesystem::path& path);
    void from_disk(const std::filesystem::path& path);
    const SourceFile* from_memory(const std::filesystem::path& name);
    const SourceFile& add(SourceFile file);

    const Recipe& recipe_;
    std::filesystem::path working_folder_;
    std::vector<std::filesystem::path> folders_;

    std::deque<SourceFile> files_;
    std::set<std::filesystem::path> tried_;
    /// The paths that from_disk() has been given, and the files that it has read, by their folders' real paths.
    std::set<std::filesystem::path> followed_;
    std::set<std::filesystem::path> read_;
    std::map<std::filesystem::path, const SourceFile*> embedded_;
    Macros macros_;
    /// The directives that could hold a computed name, by file: includes by macro, and every `#if` and `#elif`.
    std::vector<std::pair<const SourceFile*, Directive>> undecided_;

    bool stands_alone_ = true;
    std::size_t levels_up_ = 0;
    std::string fingerprint_;
    std::string times_;
};

} // namespace clbuf::detail
