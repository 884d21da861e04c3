#include "base/disk_store.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <memory>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>
#include <vector>

namespace clbuf::detail {
namespace {

/// Marks our entries and our unfinished writes. No other file in the folder is ever removed.
constexpr std::string_view entry_suffix = ".clbuf-module";

std::string digest_of(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

/// An entry is this and then the value. It holds the whole key, so that keys with one digest are not confused.
std::string entry_head(std::string_view key, std::string_view value) {
    return fmt::format("{}\n{:016x}\n{}", digest_of(value), key.size(), key);
}

} // namespace

std::filesystem::path default_cache_folder() {
    if (const auto named = environment("CLBUF_CACHE_DIR")) {
        return lower_case(*named) == "off" ? "" : *named;
    }
    // The XDG specification has programs ignore a relative path.
    if (const std::filesystem::path base = environment("XDG_CACHE_HOME").value_or(""); base.is_absolute()) {
        return base / "clbuf";
    }
    const auto home = environment("HOME");
    return home ? std::filesystem::path(*home) / ".cache/clbuf" : "";
}

std::filesystem::path DiskStore::path_of(std::string_view key) const {
    return folder_ / digest_of(key).append(entry_suffix);
}

std::optional<std::string> DiskStore::read(std::string_view key) const {
    const std::filesystem::path path = path_of(key);
    // An entry is code that this process will run, so another user's does not count.
    struct stat facts {};
    if (lstat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_uid != geteuid() ||
        std::cmp_greater(facts.st_size, limit_)) {
        return std::nullopt;
    }
    std::string entry(facts.st_size, '\0');
    std::ifstream(path, std::ios::binary).read(entry.data(), facts.st_size);
    std::string value = entry.substr(std::min(entry.size(), entry_head(key, "").size()));
    if (!entry.starts_with(entry_head(key, value))) {
        return std::nullopt;
    }
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
    return value;
}

bool DiskStore::prepare() const {
    std::error_code ignored;
    if (std::filesystem::create_directories(folder_, ignored)) {
        std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, ignored);
    }
    return access(folder_.c_str(), W_OK | X_OK) == 0;
}

void DiskStore::write(std::string_view key, std::string_view value) const {
    const std::string entry = entry_head(key, value).append(value);
    if (entry.size() > limit_) {
        return;
    }
    // Readers see the old entry or the new one, never a part.
    std::string draft = folder_ / fmt::format("draft-XXXXXX{}", entry_suffix);
    const int file = mkostemps(draft.data(), static_cast<int>(entry_suffix.size()), O_CLOEXEC);
    if (file < 0) {
        throw std::system_error(errno, std::generic_category(), folder_.string());
    }
    const bool whole = std::cmp_equal(::write(file, entry.data(), entry.size()), entry.size());
    if (close(file) != 0 || !whole || std::rename(draft.c_str(), path_of(key).c_str()) != 0) {
        unlink(draft.c_str());
        fail<Error>("cannot write '{}'", path_of(key).string());
    }
    evict();
}

void DiskStore::evict() const {
    struct Stored {
        std::filesystem::file_time_type used;
        std::size_t size;
        std::filesystem::path path;
    };
    std::vector<Stored> entries;
    std::error_code gone;
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
        if (file.path().extension() == entry_suffix) {
            Stored stored{file.last_write_time(gone), file.file_size(gone), file.path()};
            if (!gone) {
                entries.push_back(std::move(stored));
            }
        }
    }
    std::ranges::sort(entries, std::greater(), &Stored::used);
    std::size_t total = 0;
    for (const Stored& entry : entries) {
        if (total += entry.size; total > limit_) {
            std::filesystem::remove(entry.path, gone);
        }
    }
}

} // namespace clbuf::detail
