#include "base/disk_store.hpp"

#include "base/text.hpp"
#include "os/os.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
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
        return lower_case(*named) == "off" ? "" : os::to_path(*named);
    }
    const std::filesystem::path base = os::user_cache_folder();
    return base.empty() ? "" : base / "clbuf";
}

std::filesystem::path DiskStore::path_of(std::string_view key) const {
    return folder_ / digest_of(key).append(entry_suffix);
}

std::optional<std::string> DiskStore::read(std::string_view key) const {
    const std::filesystem::path path = path_of(key);
    // An entry is code that this process will run, so another user's does not count.
    std::error_code gone;
    const std::uintmax_t size = os::is_own_file(path) ? file_size(path, gone) : 0;
    if (size == 0 || size > limit_ || gone) {
        return std::nullopt;
    }
    std::string entry(size, '\0');
    std::ifstream(path, std::ios::binary).read(entry.data(), std::ssize(entry));
    std::string value = entry.substr(std::min(entry.size(), entry_head(key, "").size()));
    if (!entry.starts_with(entry_head(key, value))) {
        return std::nullopt;
    }
    last_write_time(path, std::filesystem::file_time_type::clock::now(), gone);
    return value;
}

bool DiskStore::prepare() const {
    std::error_code ignored;
    if (std::filesystem::create_directories(folder_, ignored)) {
        std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, ignored);
    }
    return is_directory(folder_, ignored) && !os::write_refusal(folder_ / ".");
}

void DiskStore::write(std::string_view key, std::string_view value) const {
    const std::string entry = entry_head(key, value).append(value);
    if (entry.size() > limit_) {
        return;
    }
    // Readers see the old entry or the new one, never a part.
    const auto draft = folder_ / fmt::format("draft-{}{}", std::random_device()(), entry_suffix);
    os::File file = os::create_private_file(draft);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), folder_.string());
    }
    const bool is_whole = std::fwrite(entry.data(), 1, entry.size(), file.get()) == entry.size();
    std::error_code error = std::make_error_code(std::errc::io_error);
    if (std::fclose(file.release()) == 0 && is_whole) {
        rename(draft, path_of(key), error);
    }
    if (error) {
        remove(draft, error);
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
