#pragma once

#include <cstdint>

namespace clbuf {

/// How a read between pixels is answered. `linear` is only for images that are read as floats.
enum class Filter : std::uint8_t { nearest, linear };

/// How a read outside an image is answered.
enum class Addressing : std::uint8_t {
    edge,   ///< With the nearest pixel at the edge.
    border, ///< With zeroes; alpha is 1 if the image has none.
    repeat, ///< As if the image were tiled. It needs normalized coordinates.
    mirror, ///< The same, with every other tile mirrored.
    none,   ///< The kernel promises to make no such read.
};

/// The argument for a `sampler_t` parameter. It is a plain value, and belongs to no context.
struct Sampler {
    Filter filter = Filter::nearest;
    Addressing addressing = Addressing::edge;
    /// Whether coordinates run from 0 to 1. Otherwise they count pixels, and the first one's centre is at 0.5.
    bool normalized = false;

    bool operator==(const Sampler&) const = default;
};

} // namespace clbuf
