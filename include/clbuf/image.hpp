#pragma once

#include <clbuf/export.hpp>
#include <clbuf/image_layout.hpp>
#include <clbuf/raw_buffer.hpp>
#include <clbuf/sampler.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clbuf {

/// The properties that an image keeps for life, beside its size and its format.
struct ImageOptions {
    std::string name; ///< What errors, memory reports and traces call the image.
};

/// The formats that a context's device has for images of 2 or 3 dimensions. There are none if it has no images.
CLBUF_API std::vector<ImageFormat> image_formats(const Context& context, std::size_t dimensions = 2);

/// A pooled array of pixels on the device, for an `image2d_t` or `image3d_t` parameter. It can be moved but not copied,
/// and its size is fixed. Calls on it are ordered, and may be shared between threads, just as a buffer's.
///
/// In host memory and in buffers, pixels lie row after row with no gaps. Each item there is one channel, in the
/// format's `value_type()`, or a type as wide as a pixel. A call that is given no region acts on the whole image.
class CLBUF_API Image {
public:
    using Region = std::optional<ImageRegion>;

    /// Makes an image of zeroes. Throws ArgumentError if the device has no images of this size and format.
    Image(const Context& context, ImageSize size, ImageFormat format, const ImageOptions& options = {});
    Image(const Context& context, ImageSize size, ImageFormat format, Uninitialized, const ImageOptions& options = {});

    /// The source counts as released.
    Image(Image&&) noexcept = default;
    Image& operator=(Image&& other) noexcept;
    ~Image();

    const ImageSize& size() const;
    const ImageFormat& format() const;
    std::size_t pixel_count() const;
    std::size_t size_bytes() const;
    bool empty() const { return pixel_count() == 0; }
    const std::string& name() const;
    Context context() const;

    /// Writes exactly the region's pixels. On return, `source` may be changed or freed.
    void upload(HostInput source, const Region& region = {});
    /// Reads exactly the region's pixels, and waits for them.
    void download(HostOutput destination, const Region& region = {}) const;
    /// Returns all channels or pixels in a new vector.
    template <DeviceValue T>
    std::vector<T> download() const {
        std::vector<T> items(size_bytes() / sizeof(T));
        download(items);
        return items;
    }

    /// Sets pixels to a red, green, blue and alpha, as a kernel would read them. Throws if the format cannot hold one
    /// of the channels that it has.
    void fill(const std::array<double, 4>& colour, const Region& region = {});

    /// These copy between the region and a buffer or view of exactly its size, on the device.
    void copy_from(const RawView& source, const Region& region = {});
    void copy_to(const RawView& target, const Region& region = {}) const;
    /// Copies a region of an image of the same format, which may be this one, to the pixels from `to` on.
    void copy_from(const Image& source, const Region& from = {}, const PixelPlace& to = {});

    /// Returns the memory to the pool. Releasing twice is fine; any other use afterwards throws.
    void release() noexcept;
    bool is_released() const noexcept;

private:
    friend detail::Access;

    std::shared_ptr<detail::Storage> storage_;
};

} // namespace clbuf
