#pragma once

#include "buffer/checks.hpp"

#include <clbuf/image.hpp>

namespace clbuf::detail {

// Each check throws ArgumentError.

/// The storage behind an image. Throws if that is gone.
Storage& storage_of(const Image& image);

/// A region that lies within its image, as OpenCL's calls take it.
struct ImageBox {
    PixelPlace origin;
    std::array<std::size_t, 3> size;
    std::size_t bytes;
};

/// Throws unless the region fits. No region stands for the whole image.
ImageBox checked_box(const Image& image, const Image::Region& region);

/// Throws unless `items` of this type are exactly the box's pixels. `holder` says where they lie.
void require_pixels(const Image& image, const ImageBox& box, const ValueType& item, std::size_t items,
                    std::string_view holder);

/// Throws unless a copy's other end is in the image's context.
void require_same_context(const Storage& image, const Storage& other);

/// Throws unless the device can make such an image.
void require_image_support(const Context& context, const ImageLayout& layout, std::string_view title);

} // namespace clbuf::detail
