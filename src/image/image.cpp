// An image's life and its facts.

#include "context/allocator.hpp"
#include "image/checks.hpp"
#include "memory/image_formats.hpp"

#include <limits>

namespace clbuf {

using namespace detail;

namespace {

std::shared_ptr<Storage> allocate_image(const Context& context, const ImageLayout& layout,
                                        const ImageOptions& options) {
    auto storage = std::make_shared<Storage>(Access::state(context), BufferOptions{.name = options.name},
                                             layout.format.pixel_bytes());
    storage->image = std::make_unique<const ImageLayout>(layout);
    require_image_support(context, layout, storage->title());
    // A row and a slice are within the device's limits, and far from an overflow.
    const auto bytes = product(layout.size.width * layout.size.height, layout.size.depth * storage->element_bytes);
    storage->size = storage->capacity = bytes.value_or(unlimited);
    allocate(*storage);
    return storage;
}

} // namespace

Image::Image(const Context& context, ImageSize size, ImageFormat format, const ImageOptions& options)
    : storage_(allocate_image(context, {size, format}, options)) {
    fill({});
}

Image::Image(const Context& context, ImageSize size, ImageFormat format, Uninitialized, const ImageOptions& options)
    : storage_(allocate_image(context, {size, format}, options)) {
    if (storage_->engine.guard) {
        const double poison = format.type <= ChannelType::float16 ? std::numeric_limits<double>::quiet_NaN()
                                                                  : facts_of(format.type).greatest;
        fill({poison, poison, poison, poison});
    }
}

Image& Image::operator=(Image&& other) noexcept {
    if (this != &other) {
        release();
        storage_ = std::move(other.storage_);
    }
    return *this;
}

Image::~Image() {
    release();
}

void Image::release() noexcept {
    release_or_abandon(storage_);
}

bool Image::is_released() const noexcept {
    return !storage_ || storage_->released.load(std::memory_order_relaxed);
}

const ImageSize& Image::size() const {
    return storage_of(*this).image->size;
}

const ImageFormat& Image::format() const {
    return storage_of(*this).image->format;
}

std::size_t Image::pixel_count() const {
    return size_bytes() / storage_of(*this).element_bytes;
}

std::size_t Image::size_bytes() const {
    return storage_of(*this).size;
}

const std::string& Image::name() const {
    return storage_of(*this).name;
}

Context Image::context() const {
    return Access::make<Context>(storage_of(*this).context, std::in_place);
}

} // namespace clbuf
