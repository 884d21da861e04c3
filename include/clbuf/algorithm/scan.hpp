#pragma once

#include <clbuf/algorithm/output.hpp>
#include <clbuf/export.hpp>

namespace clbuf {

/// Sets output[i] to the sum of input[0] to input[i]. Both have element size 1, and they may be the same memory.
/// A buffer is resized to the input's length, and a view must have exactly that length.
CLBUF_API void inclusive_scan(const UntypedView& input, const RawOutput& output);

template <NumberArray Input>
void inclusive_scan(const Input& input, const OutputFor<Input>& output) {
    clbuf::inclusive_scan(RawView(input), output);
}

/// Sets output[i] to the sum of the values before input[i]. The arguments are as for inclusive_scan().
CLBUF_API void exclusive_scan(const UntypedView& input, const RawOutput& output);

template <NumberArray Input>
void exclusive_scan(const Input& input, const OutputFor<Input>& output) {
    clbuf::exclusive_scan(RawView(input), output);
}

} // namespace clbuf
