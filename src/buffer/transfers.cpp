#include "buffer/transfers.hpp"

namespace clbuf::detail {

void write_bytes(const RawView& view, std::size_t offset, const void* host, std::size_t size) {
    const Storage& storage = storage_of(view);
    Submitter commands(storage.engine);
    if (const Place place = place_for_writing(view); size > 0) {
        commands.upload(place + offset, host, size, storage.name);
    }
}

void read_bytes(const RawView& view, std::size_t offset, void* host, std::size_t size) {
    const Storage& storage = storage_of(view);
    Submitter commands(storage.engine);
    if (const Place place = place_for_reading(view); size > 0) {
        commands.download(place + offset, host, size, storage.name);
    }
}

} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

void RawView::upload(HostInput source) const {
    require_host_write(*this);
    require_same_count(*this, elements_in(*this, source));
    write_bytes(*this, 0, source.data, size_bytes());
}

void RawView::upload(HostInput source, std::size_t offset) const {
    view(offset, elements_in(*this, source)).upload(source);
}

void RawView::download(HostOutput destination) const {
    require_host_read(*this);
    require_same_count(*this, elements_in(*this, destination));
    read_bytes(*this, 0, destination.data, size_bytes());
}

void RawView::download(HostOutput destination, std::size_t offset) const {
    view(offset, elements_in(*this, destination)).download(destination);
}

} // namespace clbuf
