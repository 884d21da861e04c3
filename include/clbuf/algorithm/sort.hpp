#pragma once

#include <clbuf/algorithm/concepts.hpp>

#include <optional>

namespace clbuf {

/// What to sort by. Fewer bits take less time.
struct SortOptions {
    unsigned begin_bit = 0;          ///< Lower bits of a key are ignored.
    std::optional<unsigned> end_bit; ///< This bit and higher ones are ignored; by default none is.
    bool descending = false;
};

namespace detail {
void sort(const RawView& keys, const std::optional<RawView>& values, const SortOptions& options);
} // namespace detail

/// A stable radix sort of fewer than 2^32 keys, of element size 1. Both zeros are equal, and NaNs go last.
template <WritableArray Keys>
requires NumberArray<Keys>
void sort(Keys&& keys, const SortOptions& options = {}) {
    detail::sort(keys, std::nullopt, options);
}

/// The same, and each element of `values`, of any type and size, moves with its key.
template <WritableArray Keys, WritableArray Values>
requires NumberArray<Keys>
void sort_by_key(Keys&& keys, Values&& values, const SortOptions& options = {}) {
    detail::sort(keys, RawView(values), options);
}

} // namespace clbuf
