#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/export.hpp>

#include <optional>

namespace clbuf {

/// Which bits of a key to sort by, and in which direction. Fewer bits take less time.
struct SortOptions {
    unsigned begin_bit = 0;          ///< Lower bits of a key are ignored.
    std::optional<unsigned> end_bit; ///< This bit and higher ones are ignored; by default none is.
    bool descending = false;
};

/// Sorts numbers in place with a stable radix sort. The two zeros are equal, and NaNs go last.
/// There must be fewer than 2^32 keys, of element size 1.
CLBUF_API void sort(const UntypedView& keys, const SortOptions& options = {});

template <WritableArray Keys>
requires NumberArray<Keys>
void sort(Keys&& keys, const SortOptions& options = {}) {
    clbuf::sort(RawView(keys), options);
}

/// Sorts `keys` as sort() does, and moves each element of `values`, of any type and size, with its key.
CLBUF_API void sort_by_key(const UntypedView& keys, const RawView& values, const SortOptions& options = {});

template <WritableArray Keys, WritableArray Values>
requires NumberArray<Keys>
void sort_by_key(Keys&& keys, Values&& values, const SortOptions& options = {}) {
    clbuf::sort_by_key(RawView(keys), values, options);
}

} // namespace clbuf
