#include "image/checks.hpp"

#include "memory/image_formats.hpp"

namespace clbuf::detail {
namespace {

/// Asking the driver takes longer than making a pooled image, so each context asks once.
struct SupportedFormats {
    explicit SupportedFormats(const Context& context) {
        if (context.device().has_images) {
            const cl::Context handle(context.native(), true);
            flat = supported_formats(handle, 2);
            solid = supported_formats(handle, 3);
        }
    }

    const std::vector<ImageFormat>& in(std::size_t dimensions) const {
        if (dimensions != 2 && dimensions != 3) {
            fail("an image has 2 or 3 dimensions, not {}", dimensions);
        }
        return dimensions == 2 ? flat : solid;
    }

    std::vector<ImageFormat> flat;
    std::vector<ImageFormat> solid;
};

} // namespace

Storage& storage_of(const Image& image) {
    Storage* const storage = Access::storage(image).get();
    if (storage == nullptr) {
        fail("the image has been moved from");
    }
    if (storage->released.load(std::memory_order_relaxed)) {
        throw_released(storage);
    }
    return *storage;
}

ImageBox checked_box(const Image& image, const Image::Region& region) {
    const ImageSize& whole = image.size();
    const auto [origin, size] = region.value_or(ImageRegion{.size = whole});
    if (!fits(origin[0], size.width, whole.width) || !fits(origin[1], size.height, whole.height) ||
        !fits(origin[2], size.depth, whole.depth)) {
        fail("{} pixels from ({}) do not fit in the {} of {}", size.name(), joined(origin, ", "), whole.name(),
             storage_of(image).title());
    }
    return {origin,
            {size.width, size.height, size.depth},
            size.width * size.height * size.depth * storage_of(image).element_bytes};
}

void require_pixels(const Image& image, const ImageBox& box, const ValueType& item, std::size_t items,
                    std::string_view holder) {
    const Storage& storage = storage_of(image);
    const ValueType channel = image.format().value_type();
    if ((item.size != channel.size && item.size != storage.element_bytes) ||
        (!item.is_struct() && item.scalar != channel.scalar)) {
        fail("{} holds {}, but the pixels of {} are {}, which is {} x {}", holder, item.name(), storage.title(),
             image.format().name(), image.format().channel_count(), channel.name());
    }
    if (items != box.bytes / item.size) {
        fail("{} holds {} values of {}, but {} pixels of {} need {}", holder, items, item.name(),
             box.bytes / storage.element_bytes, storage.title(), box.bytes / item.size);
    }
}

void require_same_context(const Storage& image, const Storage& other) {
    if (&image.engine != &other.engine) {
        fail("cannot copy between {} and {}, which belongs to another context", image.title(), other.title());
    }
}

void require_image_support(const Context& context, const ImageLayout& layout, std::string_view title) {
    const Device& device = context.device();
    const auto& [size, format] = layout;
    if (!device.has_images) {
        fail("cannot make {}: the device '{}' has no images", title, device.name);
    }
    if (const auto& formats = context.cached<SupportedFormats>().in(size.dimensions);
        std::ranges::find(formats, format) == formats.end()) {
        fail("cannot make {}: the device '{}' has no {}-D images of {}; image_formats() lists those that it has", title,
             device.name, size.dimensions, format.name());
    }
    const ImageSize limit = size.dimensions == 2
                                ? ImageSize(device.max_image_2d[0], device.max_image_2d[1])
                                : ImageSize(device.max_image_3d[0], device.max_image_3d[1], device.max_image_3d[2]);
    if (size.width > limit.width || size.height > limit.height || size.depth > limit.depth) {
        fail("cannot make {}: {} pixels exceed the device's limit of {}", title, size.name(), limit.name());
    }
}

} // namespace clbuf::detail

std::vector<clbuf::ImageFormat> clbuf::image_formats(const Context& context, std::size_t dimensions) {
    return context.cached<detail::SupportedFormats>().in(dimensions);
}
