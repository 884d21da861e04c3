#include "host_memory.hpp"

#include <clbuf/mesh/threads.hpp>
#include <clbuf/os.hpp>

#include <atomic>
#include <new>

namespace clbuf::mesh::detail {

namespace {

std::atomic<std::size_t> claimed_host_memory = 0;

} // namespace

MemoryClaim::MemoryClaim(std::size_t size) : size_(size) {
    constexpr std::size_t worth_asking = std::size_t{16} << 20;
    if (const std::size_t claimed = claimed_host_memory += size; size >= worth_asking && claimed > os::free_memory()) {
        claimed_host_memory -= size;
        throw std::bad_alloc();
    }
}

MemoryClaim::~MemoryClaim() {
    claimed_host_memory -= size_;
}

void fault_in(void* memory, std::size_t size) {
    // Both are advice: where the system declines, the pages come when they are first used.
    const std::span<std::byte> pages = os::ask_for_huge_pages(memory, size);
    parallel_for(pages.size(), os::huge_page,
                 [&](std::size_t begin, std::size_t end) { os::populate(pages.subspan(begin, end - begin)); });
}

} // namespace clbuf::mesh::detail
