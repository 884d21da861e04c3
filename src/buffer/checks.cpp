#include "buffer/checks.hpp"

namespace clbuf::detail {
namespace {

/// Numbers of another type are never meant as bytes. A struct can only be judged by its size.
bool could_hold(const ValueType& first, const ValueType& second) {
    return first.is_struct() || second.is_struct() || first.scalar == second.scalar;
}

} // namespace

void throw_released(const Storage* storage) {
    if (storage == nullptr) {
        fail("the buffer has been moved from, or the view has no buffer");
    }
    fail("{} has been released", storage->title());
}

void require_fit(const RawView& view) {
    const Storage& storage = storage_of(view);
    if (!fits(Access::offset_bytes(view), view.size_bytes(), storage.size)) [[unlikely]] {
        fail("a view of {} elements from element {} no longer fits in {}, which has {}",
             view.size_bytes() / storage.element_bytes, Access::offset_bytes(view) / storage.element_bytes,
             storage.title(), storage.size / storage.element_bytes);
    }
}

void require_no_loans(const Storage& storage, std::string_view action) {
    if (!storage.loans.empty()) [[unlikely]] {
        fail("cannot {} {} while it is {}", action, storage.title(),
             storage.loans.front().mapped ? "mapped" : "borrowed");
    }
}

void require_writable(const RawView& view) {
    if (const Storage& storage = storage_of(view); view.is_const()) {
        fail("cannot write through a const view of {}", storage.title());
    }
}

void require_host_write(const RawView& view) {
    require_writable(view);
    if (const Storage& storage = storage_of(view); storage.host_access == HostAccess::read_only) {
        fail("{} is read-only on the host", storage.title());
    }
}

void require_host_read(const RawView& view) {
    if (const Storage& storage = storage_of(view); storage.host_access == HostAccess::write_only) {
        fail("{} is write-only on the host", storage.title());
    }
}

Place place_for_reading(const RawView& view) {
    require_fit(view);
    const Storage& storage = storage_of(view);
    if (std::ranges::any_of(storage.loans, &Storage::Loaned::writable)) {
        require_no_loans(storage, "read");
    }
    return {storage.block, Access::offset_bytes(view)};
}

Place place_for_writing(const RawView& view) {
    require_writable(view);
    require_no_loans(storage_of(view), "write");
    return place_for_reading(view);
}

std::size_t elements_in(const RawView& view, ValueType item, std::size_t items) {
    const Storage& storage = storage_of(view);
    if (item.size == element_bytes(view) && could_hold(item, view.type())) {
        return items;
    }
    if (item != view.type()) {
        fail("a host range of {} does not match {}, whose elements are {} x {} ({} bytes)", item.name(),
             storage.title(), view.element_size(), view.type().name(), element_bytes(view));
    }
    if (items % view.element_size() != 0) {
        fail("{} host values are not whole elements of {}, whose element size is {}", items, storage.title(),
             view.element_size());
    }
    return items / view.element_size();
}

void require_same_count(const RawView& view, std::size_t given) {
    if (given != view.count()) {
        fail("the host range has {} elements, but the transfer covers {} of {}", given, view.count(),
             storage_of(view).title());
    }
}

} // namespace clbuf::detail
