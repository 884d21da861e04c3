#pragma once

// What libraries built on the core, such as the mesh library, need of the operating system.

#include <clbuf/export.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace clbuf::os {

/// An environment variable's value in UTF-8; empty if it is unset.
CLBUF_API std::string variable(const char* name);

/// The path that UTF-8 text names. On Windows, some standard libraries take a `std::string` for another encoding.
inline std::filesystem::path to_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

/// The cores that this process may use; at least 1.
CLBUF_API unsigned usable_cores();

/// The bytes that this process can still fill. On Linux that is within the limits of its control groups too, and `root`
/// holds the proc and sys file systems.
CLBUF_API std::size_t free_memory(const std::filesystem::path& root = "/");

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Asks for huge pages behind this memory, and returns the part that may get them: none where a system has no way.
CLBUF_API std::span<std::byte> ask_for_huge_pages(void* memory, std::size_t size);

/// Asks for the pages of such a part now, and not one at a time as they are first used.
CLBUF_API void populate(std::span<std::byte> pages);

/// Starts to fetch an address into the cache.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

/// Why this process cannot write to a file, or make files in a folder. It is no error if it can.
CLBUF_API std::error_code write_refusal(const std::filesystem::path& path);

/// A file that threads may read at once. Failures throw `std::system_error`.
class CLBUF_API InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// Reads some of the bytes from `offset` on, and says how many. That is 0 only at the file's end.
    std::size_t read_some(std::size_t offset, std::span<char> bytes) const;

private:
    std::intptr_t handle_;
};

} // namespace clbuf::os
