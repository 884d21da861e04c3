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

void require_resizable(const Storage& storage, std::size_t size) {
    if (!storage.resizable && size != storage.size) {
        fail("{} has a fixed size of {} elements, and cannot be resized to {}", storage.title(),
             storage.size / storage.element_bytes, size / storage.element_bytes);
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

Place checked_place(const Engine::Lock&, const RawView& view, bool writing) {
    Storage& storage = storage_of(view);
    if (writing) {
        require_writable(view);
    }
    if (writing || std::ranges::any_of(storage.loans, &Storage::Loaned::writable)) {
        require_no_loans(storage, writing ? "write" : "read");
    }
    require_fit(view);
    return {&storage, Access::offset_bytes(view)};
}

Place checked_place(const RawView& view, bool writing) {
    return checked_place(Engine::Lock(storage_of(view).engine), view, writing);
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

void require_same_elements(const RawView& target, const RawView& source) {
    const Storage& origin = storage_of(source);
    if (source.type() != target.type() || source.element_size() != target.element_size()) {
        fail("cannot copy elements of {} x {} from {} to elements of {} x {} in {}", source.element_size(),
             source.type().name(), origin.title(), target.element_size(), target.type().name(),
             storage_of(target).title());
    }
}

void require_same_count(const RawView& view, std::size_t given) {
    if (given != view.count()) {
        fail("the host range has {} elements, but the transfer covers {} of {}", given, view.count(),
             storage_of(view).title());
    }
}

} // namespace clbuf::detail
