#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mirror.hpp>
#include <clbuf/rectangle.hpp>

#include <span>

namespace clbuf {

namespace detail {

/// Returns the number of cells in `part`. Throws if that overflows, or if `part` is larger than `whole`.
CLBUF_API std::size_t cells_in(Extent part, Extent whole);

/// Returns where a rectangle lies in a row-major matrix. Throws if it sticks out.
CLBUF_API Window window_in(const Buffer& buffer, Extent matrix, Cell corner, Extent rectangle);

} // namespace detail

/// A row-major matrix of elements, with a row-major mirror of the same extent or a smaller one. Its size is fixed.
template <DeviceValue T>
class Matrix : public detail::FixedSizeBuffer<T> {
public:
    Matrix(const Context& context, Extent extent, const BufferOptions& options = {})
        : Matrix(context, extent, extent, options) {}

    Matrix(const Context& context, Extent extent, Extent mirror, const BufferOptions& options)
        : detail::FixedSizeBuffer<T>(context, detail::cells_in(extent, extent),
                                     Mirror{detail::cells_in(mirror, extent)}, options),
          extent_(extent), mirror_(mirror) {}

    /// This is a template only so that options in braces are never taken for an Extent.
    template <std::same_as<Extent> Part>
    Matrix(const Context& context, Extent extent, Part mirror) : Matrix(context, extent, mirror, {}) {}

    std::size_t rows() const noexcept { return extent_.rows; }
    std::size_t columns() const noexcept { return extent_.columns; }
    /// The rows and columns that the host holds.
    Extent mirror_extent() const noexcept { return mirror_; }

    /// A view of one row on the device, or of `count` rows.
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
        Buffer::upload_rectangle(source, {0, host_pitch != 0 ? host_pitch : rectangle.columns},
                                 on_device(corner, rectangle), rectangle);
    }
    void download_rectangle(HostOutput destination, Cell corner, Extent rectangle, std::size_t host_pitch = 0) const {
        Buffer::download_rectangle(destination, on_device(corner, rectangle),
                                   {0, host_pitch != 0 ? host_pitch : rectangle.columns}, rectangle);
    }

    /// Copies the whole mirror to the matrix's top left corner, or from it.
    void to_device() { to_device({}, {}, mirror_); }
    void to_host() { to_host({}, {}, mirror_); }

    /// Copies a rectangle whose corner is at `host` in the mirror and at `device` in the matrix.
    void to_device(Cell host, Cell device, Extent rectangle) {
        Buffer::upload_rectangle(this->host(), detail::window_in(*this, mirror_, host, rectangle),
                                 on_device(device, rectangle), rectangle);
    }
    void to_host(Cell host, Cell device, Extent rectangle) {
        Buffer::download_rectangle(this->host(), on_device(device, rectangle),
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

} // namespace clbuf
