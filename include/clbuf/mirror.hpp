#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/export.hpp>

#include <span>
#include <vector>

namespace clbuf {

/// How many elements a MirroredBuffer keeps on the host. It may be 0.
struct Mirror {
    std::size_t count = 0;
};

/// A run of `count` elements, which starts at element `host` of the mirror and at element `device` of the buffer.
struct MirrorRange {
    std::size_t host = 0;
    std::size_t device = 0;
    std::size_t count = 0;
};

namespace detail {

/// Returns the mirror's count. Throws if that is more than the buffer's.
CLBUF_API std::size_t checked_mirror(const Buffer& buffer, Mirror mirror);

} // namespace detail

/// A BufferGPU with a mirror: an array on the host for all of its elements, for some, or for none. Both start as
/// zeroes, and only to_device() and to_host() copy between them. The mirror's size is fixed.
template <DeviceValue T>
class MirroredBuffer : public BufferGPU<T> {
public:
    MirroredBuffer(const Context& context, std::size_t count, const BufferOptions& options = {})
        : MirroredBuffer(context, count, Mirror{count}, options) {}

    MirroredBuffer(const Context& context, std::size_t count, Mirror mirror, const BufferOptions& options)
        : BufferGPU<T>(context, count, options), host_(detail::checked_mirror(*this, mirror) * options.element_size) {}

    /// This is a template only so that options in braces are never taken for a Mirror.
    template <std::same_as<Mirror> Part>
    MirroredBuffer(const Context& context, std::size_t count, Part mirror)
        : MirroredBuffer(context, count, mirror, {}) {}

    /// The mirror's values.
    std::span<T> host() noexcept { return host_; }
    std::span<const T> host() const noexcept { return host_; }

    /// Copies the whole mirror to the start of the buffer, or from it.
    void to_device() { this->upload(host_, 0); }
    void to_host() { this->download(host_, 0); }

    /// Copies a part of the mirror to the buffer, or from it.
    void to_device(MirrorRange range) { this->upload_rectangle(host_, {range.host}, {range.device}, {1, range.count}); }
    void to_host(MirrorRange range) { this->download_rectangle(host_, {range.device}, {range.host}, {1, range.count}); }

private:
    std::vector<T> host_;
};

namespace detail {

/// A MirroredBuffer that cannot change size. Resizing it does not compile, or throws if it is reached as a Buffer.
template <DeviceValue T>
class FixedSizeBuffer : public MirroredBuffer<T> {
public:
    FixedSizeBuffer(const Context& context, std::size_t count, Mirror mirror, const BufferOptions& options)
        : MirroredBuffer<T>(context, count, mirror, options) {
        this->fix_size();
    }

    void resize(auto&&...) = delete;
    void append(auto&&...) = delete;
    void rewind(auto&&...) = delete;
};

} // namespace detail

} // namespace clbuf
