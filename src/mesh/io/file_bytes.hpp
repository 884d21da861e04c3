#pragma once

#include <clbuf/os.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace clbuf::mesh::detail {

/// The bytes of a file, on disk or in memory. A failure to read them throws `FormatError`.
/// The file is never mapped, since a mapped file that shrinks kills the process.
class FileBytes {
public:
    static FileBytes open(const std::filesystem::path& path);
    explicit FileBytes(std::string_view bytes) : size_(bytes.size()), in_memory_(bytes.data()) {}

    std::size_t size() const { return size_; }

    /// Up to `most` bytes from `offset` on, which may be put in `buffer`. Threads may call it at once.
    std::string_view part(std::size_t offset, std::size_t most, std::string& buffer) const;

    /// Every byte, kept for as long as this object.
    std::string_view whole();

private:
    void read(std::size_t offset, std::size_t size, char* to) const;

    std::size_t size_;
    const char* in_memory_;
    std::unique_ptr<os::InputFile> file_;
    std::unique_ptr<char[]> copy_;
};

} // namespace clbuf::mesh::detail
