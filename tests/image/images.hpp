#pragma once

#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/clbuf.hpp>

#include <numeric>
#include <vector>

namespace clbuf::test {

inline constexpr ImageFormat one_float{Channels::r, ChannelType::float32};
inline constexpr ImageFormat four_bytes{Channels::rgba, ChannelType::unorm8};

template <class T>
std::vector<T> counting(std::size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), T{});
    return values;
}

/// An image whose pixels are 0, 1, 2 and so on.
inline Image counting_image(ImageSize size, const Context& context = shared_context()) {
    Image image(context, size, one_float, uninitialized, {.name = "counting"});
    image.upload(counting<float>(image.pixel_count()));
    return image;
}

} // namespace clbuf::test
