// Transfers whose host side has gaps: rectangles, and fields of structs.

#include "buffer/checks.hpp"
#include "context/transfers.hpp"

#include <cstring>

namespace clbuf {

using namespace detail;

namespace {

void require_inside(const RawView& view, std::string_view side, Window window, Extent extent, std::size_t count) {
    const auto last_row = product(extent.rows - 1, window.pitch);
    if (extent.rows > 1 && window.pitch < extent.columns) {
        fail("rows of {} elements overlap at the {}'s pitch of {}, in a transfer on {}", extent.columns, side,
             window.pitch, storage_of(view).title());
    }
    if (!last_row || !fits(window.offset, *last_row, count) ||
        !fits(window.offset + *last_row, extent.columns, count)) {
        fail("{} x {} elements from element {} at a pitch of {} do not fit in the {}'s {}, in a transfer on {}",
             extent.rows, extent.columns, window.offset, window.pitch, side, count, storage_of(view).title());
    }
}

void move_rectangle(const RawView& view, Label::Kind kind, HostInput host, Window on_host, Window on_device,
                    Extent extent) {
    const bool uploading = kind == Label::Kind::upload;
    const std::size_t host_count = elements_in(view, host);
    Storage& storage = storage_of(view);
    Place place = checked_place(view, uploading);
    if (extent.rows == 0 || extent.columns == 0) {
        return;
    }
    require_inside(view, "host", on_host, extent, host_count);
    require_inside(view, "device", on_device, extent, view.count());

    const std::size_t element = element_bytes(view);
    const std::size_t size = extent.rows * extent.columns * element;
    void* const first = const_cast<std::byte*>(static_cast<const std::byte*>(host.data)) + on_host.offset * element;
    place = place + on_device.offset * element;
    if (extent.rows == 1 || (on_host.pitch == extent.columns && on_device.pitch == extent.columns)) {
        uploading ? upload(place, first, size, storage.name) : download(place, first, size, storage.name);
        return;
    }
    const std::size_t pitch = on_device.pitch * element;
    const std::array<std::size_t, 3> origin{place.offset % pitch, place.offset / pitch, 0};
    const std::array<std::size_t, 3> host_origin{};
    const std::array<std::size_t, 3> region{extent.columns * element, extent.rows, 1};
    BlockingCommand command(storage, {kind, storage.name, size}, uploading);
    {
        Submitter commands(storage);
        command.begin(commands);
    }
    command.run([&](cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_event* event) {
        const auto call = [&](auto enqueue) {
            return enqueue(queue, memory, blocking, origin.data(), host_origin.data(), region.data(), pitch, 0,
                           on_host.pitch * element, 0, first, 0, nullptr, event);
        };
        return uploading ? call(clEnqueueWriteBufferRect) : call(clEnqueueReadBufferRect);
    });
}

void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                  std::size_t width, std::size_t count) {
    const auto copy = [&](auto size) {
        for (std::size_t index = 0; index < count; ++index) {
            std::memcpy(to + index * to_stride, from + index * from_stride, size);
        }
    };
    // A size known at compile time turns each copy into a move or two.
    switch (width) {
    case 4:
        return copy(std::integral_constant<std::size_t, 4>());
    case 12:
        return copy(std::integral_constant<std::size_t, 12>());
    default:
        return copy(width);
    }
}

/// Drivers move narrow rows one at a time, so fields are packed on the host, in pieces that stay in its cache.
void move_field(const RawView& view, Label::Kind kind, HostInput structs, std::size_t field_offset, ValueType field) {
    const std::size_t width = element_bytes(view);
    if (field.size != width || !fits(field_offset, width, structs.type.size)) {
        fail("a field of {} bytes at byte {} of a {} is not one {}-byte element of {}", field.size, field_offset,
             structs.type.name(), width, storage_of(view).title());
    }
    require_same_count(view, elements_in(view, field, structs.size));
    const Place place = checked_place(view, kind == Label::Kind::upload);

    const std::size_t piece_count = std::min(view.count(), divide_up(4 * mib, width));
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(piece_count * width);
    for (std::size_t done = 0; done < view.count(); done += piece_count) {
        const std::size_t count = std::min(piece_count, view.count() - done);
        auto* const fields = const_cast<std::byte*>(static_cast<const std::byte*>(structs.data)) +
                             done * structs.type.size + field_offset;
        if (kind == Label::Kind::upload) {
            copy_strided(piece.get(), width, fields, structs.type.size, width, count);
            upload(place + done * width, piece.get(), count * width, view.name());
        } else {
            download(place + done * width, piece.get(), count * width, view.name());
            copy_strided(fields, structs.type.size, piece.get(), width, width, count);
        }
    }
}

} // namespace

void RawView::upload_rectangle(HostInput source, Window from, Window to, Extent extent) const {
    require_host_write(*this);
    move_rectangle(*this, Label::Kind::upload, source, from, to, extent);
}

void RawView::download_rectangle(HostOutput destination, Window from, Window to, Extent extent) const {
    require_host_read(*this);
    move_rectangle(*this, Label::Kind::download, {destination.data, destination.size, destination.type}, to, from,
                   extent);
}

void RawView::upload_field(HostInput structs, std::size_t field_offset_bytes, ValueType field) const {
    require_host_write(*this);
    move_field(*this, Label::Kind::upload, structs, field_offset_bytes, field);
}

void RawView::download_field(HostOutput structs, std::size_t field_offset_bytes, ValueType field) const {
    require_host_read(*this);
    move_field(*this, Label::Kind::download, {structs.data, structs.size, structs.type}, field_offset_bytes, field);
}

} // namespace clbuf
