#pragma once

#include "array.hpp"

#include <clbuf/image_layout.hpp>
#include <clbuf/kernel.hpp>

#include <optional>

namespace clbuf::cli {

/// An array that has been found to suit a parameter.
struct Input {
    /// Throws if the array's type or shape does not suit.
    Input(const Parameter& taken_as, Array given);
    /// An image. On the device, `padding` follows the channels that each pixel has in the array.
    Input(const ImageLayout& layout, Array pixels, std::string padding);

    /// What the parameter takes or points to. For `void`, a byte, and for an image, a channel.
    ValueType type;
    /// The array's shape, counted in values of that type, or in pixels.
    Shape extent;
    /// As the user sees it. A 3-vector's unused fourth lane is left out.
    Array array;
    std::optional<ImageLayout> image;

    /// The array as the device lays it out.
    std::string device_bytes() const;
    /// An array like this one, with these contents.
    Array from_device(std::string bytes) const;

private:
    /// The bytes of one vector or pixel in the array, and those that follow them on the device.
    std::size_t row_size_ = 0;
    std::string padding_;
};

/// The layout of one lane of a built-in type.
Layout lane_layout(const ValueType& type);
/// The same for a parameter, which may be of `half`. Nothing for a struct, a typedef or `void`.
std::optional<Layout> lane_layout(const Parameter& parameter);

} // namespace clbuf::cli
