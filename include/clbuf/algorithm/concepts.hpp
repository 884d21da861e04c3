#pragma once

#include <clbuf/buffer.hpp>

#include <concepts>
#include <type_traits>

namespace clbuf {

/// The type of a buffer's or a view's values.
template <class Array>
using ValueOf = typename std::remove_cvref_t<Array>::value_type;

/// A BufferGPU or a BufferView.
template <class Array>
concept DeviceArray = std::convertible_to<Array&, BufferView<const ValueOf<Array>>>;

/// A BufferGPU or a BufferView whose values may be written.
template <class Array>
concept WritableArray = std::convertible_to<Array&, BufferView<ValueOf<Array>>>;

/// A 32- or 64-bit integer, a float or a double.
template <class T>
concept Number = std::is_arithmetic_v<T> && !std::same_as<T, long double> && sizeof(T) >= 4 && sizeof(T) <= 8;

/// A buffer or view of Numbers.
template <class Array>
concept NumberArray = DeviceArray<Array> && Number<ValueOf<Array>>;

/// A buffer or view of integers of any size.
template <class Array>
concept IntegerArray = DeviceArray<Array> && std::integral<ValueOf<Array>>;

/// A buffer or view of 32-bit integers, signed or not.
template <class Array>
concept IndexArray = IntegerArray<Array> && sizeof(ValueOf<Array>) == 4;

/// A Buffer or a RawView, as the first argument of a primitive that checks types at run time. A BufferGPU or a
/// BufferView does not convert to it, so that a mistake in their types is still found by the compiler.
struct UntypedView : RawView {
    template <std::convertible_to<RawView> Array>
    requires(!DeviceArray<Array>) UntypedView(Array&& array) // NOLINT(bugprone-forwarding-reference-overload)
        : RawView(array) {}
};

} // namespace clbuf
