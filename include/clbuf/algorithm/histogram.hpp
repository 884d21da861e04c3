#pragma once

#include <clbuf/algorithm/concepts.hpp>

#include <cstdint>

namespace clbuf {

namespace detail {
void histogram_of_floats(const RawView& values, const RawView& counts, double lowest, double highest);
/// Signed limits come sign-extended.
void histogram_of_integers(const RawView& values, const RawView& counts, std::uint64_t lowest, std::uint64_t highest);
} // namespace detail

/// Splits `lowest` to `highest`, both included, into a bin for each value of `counts`, and counts the values in each.
/// Values outside that range, and NaNs, are not counted. `values` holds Numbers, or integers of any size.
template <DeviceArray Values, WritableArray Counts>
requires IndexArray<Counts> &&
    (NumberArray<Values> || IntegerArray<Values>)void histogram(const Values& values, Counts&& counts,
                                                                ValueOf<Values> lowest, ValueOf<Values> highest) {
    if constexpr (std::floating_point<ValueOf<Values>>) {
        detail::histogram_of_floats(values, counts, lowest, highest);
    } else {
        detail::histogram_of_integers(values, counts, lowest, highest);
    }
}

} // namespace clbuf
