#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace clbuf {

/// OpenCL C files held in memory, by relative path. `clbuf-embed` makes one from a folder.
class Sources {
public:
    Sources() = default;

    /// Makes a set from {path, text} pairs.
    Sources(std::initializer_list<std::pair<std::string_view, std::string_view>> files) {
        for (const auto& [path, text] : files) {
            add(std::string(path), std::string(text));
        }
    }

    /// Adds a file, or replaces the one at that path.
    void add(std::string path, std::string text) { files_.insert_or_assign(std::move(path), std::move(text)); }

    /// Each file's text, by path.
    const std::map<std::string, std::string, std::less<>>& files() const noexcept { return files_; }

private:
    std::map<std::string, std::string, std::less<>> files_;
};

} // namespace clbuf
