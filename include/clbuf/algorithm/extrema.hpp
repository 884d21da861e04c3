#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/export.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace clbuf {

/// A smallest or largest value, and the first element that holds it.
template <class T>
struct Extremum {
    T value;
    std::uint64_t index; ///< It equals the number of elements if there are none, or only NaNs.

    bool operator==(const Extremum&) const = default;
};

/// Writes the smallest or largest value of each component to `found`, and returns their indices. Waits for the result.
CLBUF_API std::vector<std::uint64_t> min_elements(const UntypedView& values, HostOutput found);
CLBUF_API std::vector<std::uint64_t> max_elements(const UntypedView& values, HostOutput found);

/// Writes the smallest or largest value to `found`, and returns its index. The element size must be 1.
CLBUF_API std::uint64_t min_element(const UntypedView& values, HostOutput found);
CLBUF_API std::uint64_t max_element(const UntypedView& values, HostOutput found);

namespace detail {

/// Calls the untyped min_elements() or max_elements(), and pairs each value with its index.
template <class T>
std::vector<Extremum<T>> typed_extrema(const RawView& values,
                                       std::vector<std::uint64_t> (*find)(const UntypedView&, HostOutput)) {
    std::vector<T> found(values.element_size());
    std::vector<Extremum<T>> extrema;
    for (const std::uint64_t index : find(values, found)) {
        extrema.push_back({found[extrema.size()], index});
    }
    return extrema;
}

} // namespace detail

template <NumberArray Values>
std::vector<Extremum<ValueOf<Values>>> min_elements(const Values& values) {
    return detail::typed_extrema<ValueOf<Values>>(values, clbuf::min_elements);
}

template <NumberArray Values>
std::vector<Extremum<ValueOf<Values>>> max_elements(const Values& values) {
    return detail::typed_extrema<ValueOf<Values>>(values, clbuf::max_elements);
}

template <NumberArray Values>
Extremum<ValueOf<Values>> min_element(const Values& values) {
    Extremum<ValueOf<Values>> found{};
    found.index = clbuf::min_element(RawView(values), std::span(&found.value, 1));
    return found;
}

template <NumberArray Values>
Extremum<ValueOf<Values>> max_element(const Values& values) {
    Extremum<ValueOf<Values>> found{};
    found.index = clbuf::max_element(RawView(values), std::span(&found.value, 1));
    return found;
}

} // namespace clbuf
