#pragma once

#include <clbuf/algorithm/concepts.hpp>

#include <cstddef>

namespace clbuf {

/// What gather and scatter do about an index that is negative or past the end.
enum class OutOfRange {
    refuse, ///< Checks all indices first, and waits. Throws ArgumentError with nothing written.
    skip,   ///< Moves nothing for that index, and does not wait.
};

namespace detail {
void gather(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range);
void scatter(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range);
} // namespace detail

/// Sets element i of `output` to element indices[i] of `input`. `output` has an element for each value of `indices`.
template <DeviceArray Input, IndexArray Indices>
void gather(const Input& input, const Indices& indices, const BufferView<ValueOf<Input>>& output,
            OutOfRange out_of_range = OutOfRange::refuse) {
    detail::gather(input, indices, output, out_of_range);
}

/// Sets element indices[i] of `output` to element i of `input`. An element that is named twice is left unspecified.
template <DeviceArray Input, IndexArray Indices>
void scatter(const Input& input, const Indices& indices, const BufferView<ValueOf<Input>>& output,
             OutOfRange out_of_range = OutOfRange::refuse) {
    detail::scatter(input, indices, output, out_of_range);
}

} // namespace clbuf
