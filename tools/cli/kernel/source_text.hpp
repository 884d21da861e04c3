#pragma once

#include "jobs.hpp"

#include <set>

namespace clbuf::cli {

/// The text of a job's file and of those that it includes.
class SourceText {
public:
    explicit SourceText(const RunJob& job);

    /// One line of a file.
    struct Line {
        std::string file;
        std::size_t number = 0;
        std::string text; ///< Empty if the file is not one of the user's.
    };

    /// Finds a line, given the name that a compiler has for its file.
    Line line(const std::string& file, std::size_t number) const;

    /// Whether such a line is part of a function's definition.
    bool is_within(std::string_view function, const std::string& file, std::size_t number) const;

    /// Which calls use an image: 'f' for read_imagef or write_imagef, 'u' for the `ui` ones and 'i' for the `i` ones.
    /// These are the calls that name the parameter in the kernel's own body or, if there are none, all in the files.
    std::set<char> pixel_calls(std::string_view kernel, std::string_view parameter) const;

private:
    /// A path and its text.
    using File = std::pair<std::filesystem::path, std::string>;

    /// Returns null if it is none of these.
    const File* find(const std::string& file) const;

    std::vector<File> files_;
};

/// Whether the text has this identifier.
bool mentions(std::string_view text, std::string_view name);

} // namespace clbuf::cli
