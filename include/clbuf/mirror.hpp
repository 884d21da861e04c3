#pragma once

#include <clbuf/buffer.hpp>

#include <span>
#include <vector>

namespace clbuf {

/// How many elements a MirroredBuffer keeps on the host; 0 for none.
struct Mirror {
    std::size_t count = 0;
};

/// `count` elements, starting at `host` in the mirror and at `device` in the buffer.
struct MirrorRange {
    std::size_t host = 0;
    std::size_t device = 0;
    std::size_t count = 0;
};

/// A place in a matrix.
struct Cell {
    std::size_t row = 0;
    std::size_t column = 0;
};

namespace detail {

/// Returns the mirror's count. Throws if that is more than the buffer's.
std::size_t checked_mirror(const Buffer& buffer, Mirror mirror);

/// The cells of `part`. Throws if it overflows or is larger than `whole`.
std::size_t cells_in(Extent part, Extent whole);

/// Where a rectangle lies in a row-major matrix. Throws if it sticks out.
Window window_in(const Buffer& buffer, Extent matrix, Cell corner, Extent rectangle);

} // namespace detail

/// A BufferGPU with an array on the host for all of it, a part, or none. Both start zeroed, and copies are explicit.
/// The mirror's size is fixed.
template <DeviceValue T>
class MirroredBuffer : public BufferGPU<T> {
public:
    MirroredBuffer(const Context& context, std::size_t count, const BufferOptions& options = {})
        : MirroredBuffer(context, count, Mirror{count}, options) {}

    MirroredBuffer(const Context& context, std::size_t count, Mirror mirror, const BufferOptions& options)
        : BufferGPU<T>(context, count, options), host_(detail::checked_mirror(*this, mirror) * options.element_size) {}

    /// A template only so that braced options never read as a Mirror.
    template <std::same_as<Mirror> Part>
    MirroredBuffer(const Context& context, std::size_t count, Part mirror)
        : MirroredBuffer(context, count, mirror, {}) {}

    /// The mirror's values.
    std::span<T> host() noexcept { return host_; }
    std::span<const T> host() const noexcept { return host_; }

    /// Copies the whole mirror to the start of the buffer, or from it.
    void to_device() { this->upload(host_, 0); }
    void to_host() { this->download(host_, 0); }

    void to_device(MirrorRange range) {
        this->whole().upload_rectangle(host_, {range.host}, {range.device}, {1, range.count});
    }
    void to_host(MirrorRange range) {
        this->whole().download_rectangle(host_, {range.device}, {range.host}, {1, range.count});
    }

private:
    std::vector<T> host_;
};

/// A row-major matrix of elements, with a row-major mirror of the same extent or a smaller one.
template <DeviceValue T>
class Matrix : public MirroredBuffer<T> {
public:
    Matrix(const Context& context, Extent extent, const BufferOptions& options = {})
        : Matrix(context, extent, extent, options) {}

    Matrix(const Context& context, Extent extent, Extent mirror, const BufferOptions& options)
        : MirroredBuffer<T>(context, detail::cells_in(extent, extent), Mirror{detail::cells_in(mirror, extent)},
                            options),
          extent_(extent), mirror_(mirror) {}

    /// A template only so that braced options never read as an Extent.
    template <std::same_as<Extent> Part>
    Matrix(const Context& context, Extent extent, Part mirror) : Matrix(context, extent, mirror, {}) {}

    std::size_t rows() const noexcept { return extent_.rows; }
    std::size_t columns() const noexcept { return extent_.columns; }
    /// The rows and columns that the host holds.
    Extent mirror_extent() const noexcept { return mirror_; }

    /// One row on the device, or `count` of them.
    BufferView<T> row(std::size_t index, std::size_t count = 1) {
        return this->view(start_of(index, count), count * columns());
    }
    BufferView<const T> row(std::size_t index, std::size_t count = 1) const {
        return this->view(start_of(index, count), count * columns());
    }

    /// The values of one row of the mirror.
    std::span<T> host_row(std::size_t index) {
        const std::size_t start = detail::window_in(*this, mirror_, {index, 0}, {1, mirror_.columns}).offset;
        return this->host().subspan(start * this->element_size(), mirror_.columns * this->element_size());
    }

    /// Copies a rectangle from or to a host range, whose rows are `host_pitch` elements apart or, by default, packed.
    void upload_rectangle(HostInput source, Cell corner, Extent rectangle, std::size_t host_pitch = 0) {
        this->whole().upload_rectangle(source, {0, host_pitch != 0 ? host_pitch : rectangle.columns},
                                       on_device(corner, rectangle), rectangle);
    }
    void download_rectangle(HostOutput destination, Cell corner, Extent rectangle, std::size_t host_pitch = 0) const {
        this->whole().download_rectangle(destination, on_device(corner, rectangle),
                                         {0, host_pitch != 0 ? host_pitch : rectangle.columns}, rectangle);
    }

    /// Copies the whole mirror to the matrix's top left corner, or from it.
    void to_device() { to_device({}, {}, mirror_); }
    void to_host() { to_host({}, {}, mirror_); }

    /// Copies a rectangle whose corner is at `host` in the mirror and at `device` in the matrix.
    void to_device(Cell host, Cell device, Extent rectangle) {
        this->whole().upload_rectangle(this->host(), detail::window_in(*this, mirror_, host, rectangle),
                                       on_device(device, rectangle), rectangle);
    }
    void to_host(Cell host, Cell device, Extent rectangle) {
        this->whole().download_rectangle(this->host(), on_device(device, rectangle),
                                         detail::window_in(*this, mirror_, host, rectangle), rectangle);
    }

private:
    Window on_device(Cell corner, Extent rectangle) const {
        return detail::window_in(*this, extent_, corner, rectangle);
    }
    std::size_t start_of(std::size_t row, std::size_t count) const {
        return on_device({row, 0}, {count, columns()}).offset;
    }

    Extent extent_;
    Extent mirror_;
};

/// One value on the device, mirrored on the host: parameters or results that kernels reach through a pointer.
template <DeviceValue T>
class Variable : public MirroredBuffer<T> {
public:
    /// Starts zeroed.
    explicit Variable(const Context& context, std::string name = {})
        : MirroredBuffer<T>(context, 1, {.name = std::move(name)}) {}

    /// The mirror's value.
    T& operator*() noexcept { return this->host().front(); }
    const T& operator*() const noexcept { return this->host().front(); }
    T* operator->() noexcept { return &**this; }
    const T* operator->() const noexcept { return &**this; }

    /// Sets the value on both sides.
    void set(const T& value) {
        this->upload(std::span(&value, 1));
        **this = value;
    }

    /// Fetches the device's value into the mirror.
    const T& get() {
        this->to_host();
        return **this;
    }
};

} // namespace clbuf
