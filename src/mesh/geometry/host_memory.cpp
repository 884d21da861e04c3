#include "host_memory.hpp"

#include <clbuf/mesh/threads.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <string>

namespace clbuf::mesh::detail {

namespace {

std::atomic<std::size_t> claimed_host_memory = 0;

/// The number after the word `key` in one of the kernel's files or, without a key, at its start.
std::optional<std::size_t> kernel_figure(const std::filesystem::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    file.imbue(std::locale::classic());
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t figure = 0;
    return file >> figure ? std::optional(figure) : std::nullopt;
}

} // namespace

std::size_t free_host_memory(const std::filesystem::path& root) {
    std::size_t room = std::numeric_limits<std::size_t>::max();
    if (const auto kibibytes = kernel_figure(root / "proc/meminfo", "MemAvailable:")) {
        room = 1024 * (*kibibytes + kernel_figure(root / "proc/meminfo", "SwapFree:").value_or(0));
    }
    std::ifstream groups(root / "proc/self/cgroup");
    std::string line;
    while (std::getline(groups, line) && !line.starts_with("0::")) {
    }
    // A container or a cluster's job has a limit on its own group, or on one above it.
    std::filesystem::path group = root / "sys/fs";
    for (const auto& name : std::filesystem::path("cgroup" + line.erase(0, 3))) {
        group /= name;
        if (const auto limit = kernel_figure(group / "memory.max")) {
            room = std::min(room, *limit - std::min(*limit, kernel_figure(group / "memory.stat", "anon").value_or(0)));
        }
    }
    return room;
}

MemoryClaim::MemoryClaim(std::size_t size) : size_(size) {
    constexpr std::size_t worth_asking = std::size_t{16} << 20;
    if (const std::size_t claimed = claimed_host_memory += size; size >= worth_asking && claimed > free_host_memory()) {
        claimed_host_memory -= size;
        throw std::bad_alloc();
    }
}

MemoryClaim::~MemoryClaim() {
    claimed_host_memory -= size_;
}

void fault_in(void* memory, std::size_t size) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, memory, size) == nullptr) {
        return;
    }
    // Both are advice: where the kernel declines, the pages come when they are first used.
    size -= size % huge_page;
    madvise(memory, size, MADV_HUGEPAGE);
    parallel_for(size, huge_page, [&](std::size_t begin, std::size_t end) {
        madvise(static_cast<char*>(memory) + begin, end - begin, MADV_POPULATE_WRITE);
    });
}

} // namespace clbuf::mesh::detail
