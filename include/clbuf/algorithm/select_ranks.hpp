#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/export.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace clbuf {

/// Finds the values that would stand at `ranks` after sort(), without sorting, and waits for them. Each component is
/// ranked on its own, and `result` takes one element for each rank. A zero comes back positive, and a NaN without its
/// payload. There must be fewer than 2^32 elements, and every rank must be below their number.
CLBUF_API void select_ranks(const UntypedView& values, std::span<const std::size_t> ranks, HostOutput result);

template <NumberArray Values>
std::vector<ValueOf<Values>> select_ranks(const Values& values, std::span<const std::size_t> ranks) {
    std::vector<ValueOf<Values>> result(ranks.size() * values.element_size());
    clbuf::select_ranks(RawView(values), ranks, result);
    return result;
}

} // namespace clbuf
