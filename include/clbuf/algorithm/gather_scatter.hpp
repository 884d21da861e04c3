#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/export.hpp>

namespace clbuf {

/// What gather and scatter do about an index that is negative or past the end.
enum class OutOfRange {
    refuse, ///< The call waits until all indices are checked, and throws ArgumentError with nothing written.
    skip,   ///< Nothing moves for that index, and the call does not wait.
};

/// Sets element i of `output` to element indices[i] of `input`. A buffer is resized to one element for each value of
/// `indices`, and a view must have exactly that many. The indices are 32-bit integers.
CLBUF_API void gather(const UntypedView& input, const RawView& indices, const RawOutput& output,
                      OutOfRange out_of_range = OutOfRange::refuse);

template <DeviceArray Input, IndexArray Indices>
void gather(const Input& input, const Indices& indices, const OutputFor<Input>& output,
            OutOfRange out_of_range = OutOfRange::refuse) {
    clbuf::gather(RawView(input), indices, output, out_of_range);
}

/// Sets element indices[i] of `target` to element i of `input`. The target is updated in place, so it keeps its size
/// and its other elements. An element that two indices name is left unspecified.
CLBUF_API void scatter(const UntypedView& input, const RawView& indices, const RawView& target,
                       OutOfRange out_of_range = OutOfRange::refuse);

template <DeviceArray Input, IndexArray Indices>
void scatter(const Input& input, const Indices& indices, const BufferView<ValueOf<Input>>& target,
             OutOfRange out_of_range = OutOfRange::refuse) {
    clbuf::scatter(RawView(input), indices, target, out_of_range);
}

} // namespace clbuf
