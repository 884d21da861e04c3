#pragma once

#include <cstddef>
#include <optional>

namespace clbuf::detail {

/// Returns the product, or nothing if that overflows.
inline std::optional<std::size_t> product(std::size_t first, std::size_t second) noexcept {
    // Compilers turn the division into a test of the processor's overflow flag.
    return first != 0 && first * second / first != second ? std::nullopt : std::optional(first * second);
}

/// Whether [offset, offset + count) lies within [0, size). It cannot overflow.
inline bool fits(std::size_t offset, std::size_t count, std::size_t size) noexcept {
    return count <= size && offset <= size - count;
}

inline std::size_t divide_up(std::size_t value, std::size_t step) noexcept {
    return value / step + (value % step != 0 ? 1 : 0);
}

inline std::size_t round_up(std::size_t value, std::size_t step) noexcept {
    return divide_up(value, step) * step;
}

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

} // namespace clbuf::detail
