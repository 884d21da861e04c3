#pragma once

#include <clbuf/algorithm/concepts.hpp>

namespace clbuf {

namespace detail {
void scan(const RawView& input, const RawView& output, bool inclusive);
} // namespace detail

/// Sets output[i] to the sum of input[0] to input[i]. Both have element size 1, and they may be the same.
template <NumberArray Input>
void inclusive_scan(const Input& input, const BufferView<ValueOf<Input>>& output) {
    detail::scan(input, output, true);
}

/// Sets output[i] to the sum of the values before input[i]. Both have element size 1, and they may be the same.
template <NumberArray Input>
void exclusive_scan(const Input& input, const BufferView<ValueOf<Input>>& output) {
    detail::scan(input, output, false);
}

} // namespace clbuf
