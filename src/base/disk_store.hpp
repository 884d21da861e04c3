#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clbuf::detail {

/// What CLBUF_CACHE_DIR names, or else `clbuf` in the user's cache folder. It is empty for none.
std::filesystem::path default_cache_folder();

/// A folder of values by key, bounded in size. Any number of processes may use it at once.
class DiskStore {
public:
    DiskStore(std::filesystem::path folder, std::size_t limit) : folder_(std::move(folder)), limit_(limit) {}

    /// Exactly the value that this user stored under exactly this key, or nothing.
    std::optional<std::string> read(std::string_view key) const;

    /// Makes the folder if need be, and says whether a write could succeed.
    bool prepare() const;

    /// Throws if it fails. Makes room by removing the entries that were used longest ago.
    void write(std::string_view key, std::string_view value) const;

private:
    std::filesystem::path path_of(std::string_view key) const;
    void evict() const;

    std::filesystem::path folder_;
    std::size_t limit_;
};

} // namespace clbuf::detail
