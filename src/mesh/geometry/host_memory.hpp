#pragma once

#include <cstddef>
#include <vector>

namespace clbuf::mesh::detail {

/// Stands for memory that is about to be filled, and throws `std::bad_alloc` if it is not there. Linux grants more
/// than it has, and kills the process that then uses it.
class MemoryClaim {
public:
    explicit MemoryClaim(std::size_t size);
    MemoryClaim(const MemoryClaim&) = delete;
    MemoryClaim& operator=(const MemoryClaim&) = delete;
    ~MemoryClaim();

private:
    std::size_t size_;
};

/// Puts pages behind untouched memory, on several threads. One at a time, that takes longer than parsing a binary file.
void fault_in(void* memory, std::size_t size);

/// Reserves room that is about to be filled.
template <class T>
void reserve_to_fill(std::vector<T>& items, std::size_t count) {
    const MemoryClaim claim(count * sizeof(T));
    items.reserve(count);
    fault_in(items.data(), count * sizeof(T));
}

/// `count` zeroed items.
template <class T>
std::vector<T> large_vector(std::size_t count) {
    std::vector<T> items;
    reserve_to_fill(items, count);
    items.resize(count);
    return items;
}

} // namespace clbuf::mesh::detail
