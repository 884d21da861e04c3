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
std::size_t compact(const RawView& input, const RawView& flags, const RawView& output);
void gather(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range);
void scatter(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range);
} // namespace detail

/// Copies the elements whose flag is not zero to the start of `output`, in order, and waits for their number.
/// Throws if `output` has no room for them. The rest of it is left alone.
template <DeviceArray Input, IntegerArray Flags>
std::size_t compact(const Input& input, const Flags& flags, const OutputFor<Input>& output) {
    return detail::compact(input, flags, output);
}

/// Sets element i of `output` to element indices[i] of `input`. `output` has an element for each value of `indices`.
template <DeviceArray Input, IndexArray Indices>
void gather(const Input& input, const Indices& indices, const OutputFor<Input>& output,
            OutOfRange out_of_range = OutOfRange::refuse) {
    detail::gather(input, indices, output, out_of_range);
}

/// Sets element indices[i] of `output` to element i of `input`. An element that is named twice is left unspecified.
template <DeviceArray Input, IndexArray Indices>
void scatter(const Input& input, const Indices& indices, const OutputFor<Input>& output,
             OutOfRange out_of_range = OutOfRange::refuse) {
    detail::scatter(input, indices, output, out_of_range);
}

} // namespace clbuf
