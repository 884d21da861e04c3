#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace clbuf::mesh::detail {

/// Asks for huge pages behind untouched memory: faulting in small ones takes longer than parsing a binary file.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, memory, size) != nullptr) {
        madvise(memory, size - size % huge_page, MADV_HUGEPAGE);
    }
#endif
}

/// Reserves room that is about to be filled.
template <class T>
void reserve_to_fill(std::vector<T>& items, std::size_t count) {
    items.reserve(count);
    prefer_huge_pages(items.data(), count * sizeof(T));
}

} // namespace clbuf::mesh::detail
