#pragma once

#include <clbuf/algorithm/concepts.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace clbuf {

/// Where a function writes its results: a Buffer, which is resized to hold them, or a view, which must fit them.
/// Like `std::string_view`, it refers to what it was made from, so use it only as a parameter.
class RawOutput {
public:
    RawOutput(Buffer& buffer) : buffer_(&buffer) {}
    RawOutput(RawView view) : view_(std::move(view)) {}

    /// The buffer to resize, or null if the output is a view.
    Buffer* buffer() const noexcept { return buffer_; }

    /// The elements that the output has now.
    RawView view() const { return buffer_ != nullptr ? RawView(*buffer_) : view_; }

    /// Returns `count` elements to overwrite: the buffer, resized without keeping its contents, or the start of the
    /// view. Throws ArgumentError if the view is shorter.
    RawView prepare(std::size_t count) const {
        if (buffer_ != nullptr && buffer_->count() != count) {
            buffer_->resize(count, uninitialized);
        }
        return view().view(0, count);
    }

private:
    Buffer* buffer_ = nullptr;
    RawView view_;
};

/// A RawOutput whose values are known to be of type T.
template <DeviceValue T>
class Output : public RawOutput {
public:
    template <std::convertible_to<BufferView<T>> Array>
    Output(Array&& array) : RawOutput(untyped(array)) {} // NOLINT(bugprone-forwarding-reference-overload)

private:
    template <class Array>
    static RawOutput untyped(Array& array) {
        if constexpr (requires { array.resize(0); } && std::convertible_to<Array*, Buffer*>) {
            return static_cast<Buffer&>(array);
        } else {
            return RawOutput(BufferView<T>(array));
        }
    }
};

/// An output for values of the same type as those of Array.
template <class Array>
using OutputFor = Output<ValueOf<Array>>;

} // namespace clbuf
