#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/export.hpp>

#include <cstddef>

namespace clbuf {

/// Copies the elements whose flag is not zero to `output`, in order, and waits for their number.
/// A buffer is resized to that number. A view must have room for it, and the rest of the view is left alone.
CLBUF_API std::size_t compact(const UntypedView& input, const RawView& flags, const RawOutput& output);

template <DeviceArray Input, IntegerArray Flags>
std::size_t compact(const Input& input, const Flags& flags, const OutputFor<Input>& output) {
    return clbuf::compact(RawView(input), flags, output);
}

/// Copies the first element of each run of equal ones to `output`, as compact() would, and waits for their number.
/// Numbers are compared with `==`, so the two zeros are equal and a NaN equals nothing. Structs are compared by bytes.
CLBUF_API std::size_t unique(const UntypedView& input, const RawOutput& output);

template <DeviceArray Input>
std::size_t unique(const Input& input, const OutputFor<Input>& output) {
    return clbuf::unique(RawView(input), output);
}

} // namespace clbuf
