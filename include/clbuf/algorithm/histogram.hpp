#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/export.hpp>

#include <array>
#include <concepts>

namespace clbuf {

/// A type whose values a histogram can count.
template <class T>
concept Binnable = Number<T> || std::integral<T>;

/// Splits a range into equal bins, one for each value of `counts`, and counts the values in each. `range` is the lowest
/// and the highest value to count, in the type of `values`. Values outside it, and NaNs, are not counted.
/// `values` holds floats, doubles or integers of any size, and `counts` holds 32-bit integers.
CLBUF_API void histogram(const UntypedView& values, const RawView& counts, HostInput range);

template <DeviceArray Values, WritableArray Counts>
requires IndexArray<Counts> && Binnable<ValueOf<Values>>
void histogram(const Values& values, Counts&& counts, ValueOf<Values> lowest, ValueOf<Values> highest) {
    const std::array range{lowest, highest};
    clbuf::histogram(RawView(values), counts, range);
}

} // namespace clbuf
