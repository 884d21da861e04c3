// Blocking transfers of a whole view.

#include "context/transfers.hpp"
#include "buffer/checks.hpp"

namespace clbuf {

using namespace detail;

void RawView::upload(HostInput source) const {
    require_host_write(*this);
    require_same_count(*this, elements_in(*this, source));
    if (const Place place = checked_place(*this, true); !empty()) {
        detail::upload(place, source.data, size_bytes(), name());
    }
}

void RawView::upload(HostInput source, std::size_t offset) const {
    view(offset, elements_in(*this, source)).upload(source);
}

void RawView::download(HostOutput destination) const {
    require_host_read(*this);
    require_same_count(*this, elements_in(*this, destination));
    if (const Place place = checked_place(*this, false); !empty()) {
        detail::download(place, destination.data, size_bytes(), name());
    }
}

void RawView::download(HostOutput destination, std::size_t offset) const {
    view(offset, elements_in(*this, destination)).download(destination);
}

} // namespace clbuf
