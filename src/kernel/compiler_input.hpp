#pragma once

#include "kernel/source_files.hpp"

namespace clbuf::detail {

/// A module in the form that a driver takes: one text, options, and files that its own preprocessor reads.
/// Included files that are in memory lie in a temporary folder for as long as this object lives.
class CompilerInput {
public:
    /// The sources must outlive this object.
    explicit CompilerInput(const SourceFiles& sources);
    CompilerInput(const CompilerInput&) = delete;
    CompilerInput& operator=(const CompilerInput&) = delete;

    const SourceFiles& sources() const noexcept { return sources_; }
    /// The defines, and then the main file or an `#include` of it.
    const std::string& text() const noexcept { return text_; }
    /// The recipe's flags and an `-I` for each folder.
    const std::string& options() const noexcept { return options_; }

    /// Replaces the paths in a driver's log by those that the user knows.
    std::string with_users_paths(std::string log) const;

private:
    /// Removes a folder with all that it holds.
    struct Remove {
        void operator()(const std::filesystem::path* folder) const noexcept;
    };

    const std::filesystem::path& scratch_folder();
    std::filesystem::path place_of(const SourceFile& embedded);
    void write_out(const SourceFile& embedded);
    void add_folder(const std::filesystem::path& folder);

    const SourceFiles& sources_;
    std::string text_;
    std::string options_;
    std::unique_ptr<const std::filesystem::path, Remove> temporary_;
    std::filesystem::path scratch_;
    /// The start of a path as the driver sees it, and as the user does.
    std::vector<std::pair<std::string, std::string>> renamed_;
};

} // namespace clbuf::detail
