#pragma once

#include <clbuf/export.hpp>
#include <clbuf/value_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace clbuf {

/// The channels of a pixel, in the order that memory holds them. Kernels always see red, green, blue and alpha.
enum class Channels : std::uint8_t { r, rg, rgba, bgra };

/// How one channel is stored. Kernels see the `unorm` types as floats from 0 to 1, and the `snorm` ones from -1 to 1.
enum class ChannelType : std::uint8_t {
    // These go with read_imagef and write_imagef.
    float32,
    float16,
    unorm8,
    unorm16,
    snorm8,
    snorm16,
    // These go with read_imageui and write_imageui.
    uint8,
    uint16,
    uint32,
    // These go with read_imagei and write_imagei.
    int8,
    int16,
    int32,
};

/// What one pixel holds.
struct CLBUF_API ImageFormat {
    Channels channels = Channels::rgba;
    ChannelType type = ChannelType::float32;

    std::size_t channel_count() const;
    /// The type of one channel in host memory or in a buffer. For `float16`, that is its bits, as a `ushort`.
    ValueType value_type() const;
    std::size_t pixel_bytes() const { return channel_count() * value_type().size; }
    /// Such as "rgba unorm8".
    std::string name() const;

    bool operator==(const ImageFormat&) const = default;
};

/// A size in pixels, in two dimensions or in three.
struct CLBUF_API ImageSize {
    ImageSize(std::size_t x, std::size_t y) : width(x), height(y) {}
    ImageSize(std::size_t x, std::size_t y, std::size_t z) : width(x), height(y), depth(z), dimensions(3) {}

    std::size_t width;
    std::size_t height;
    std::size_t depth = 1;
    std::size_t dimensions = 2;

    /// Such as "640 x 480".
    std::string name() const;

    bool operator==(const ImageSize&) const = default;
};

/// The place of a pixel: x, y and z.
using PixelPlace = std::array<std::size_t, 3>;

/// A box of an image's pixels.
struct ImageRegion {
    PixelPlace origin{};
    ImageSize size;
};

/// All that the driver needs to make an image.
struct ImageLayout {
    ImageSize size;
    ImageFormat format;

    bool operator==(const ImageLayout&) const = default;
};

} // namespace clbuf
