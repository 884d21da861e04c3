#pragma once

#include "base/sizes.hpp"
#include "context/submitter.hpp"

namespace clbuf::detail {

// Each check throws ArgumentError.

[[noreturn]] void throw_released(const Storage* storage);

/// The storage behind a view. Throws if that is gone.
inline Storage& storage_of(const RawView& view) {
    Storage* const storage = Access::storage(view).get();
    if (storage == nullptr || storage->released.load(std::memory_order_relaxed)) [[unlikely]] {
        throw_released(storage);
    }
    return *storage;
}

/// Throws unless the view lies within its buffer. Needs the lock, or a thread that may read the buffer.
void require_fit(const RawView& view);

/// Throws if the buffer is mapped or borrowed, saying that one cannot do `action` to it. Needs the lock.
void require_no_loans(const Storage& storage, std::string_view action);

/// Throws if the buffer has a fixed size, and that is not `size` bytes.
void require_resizable(const Storage& storage, std::size_t size);

/// Throws if the view is const.
void require_writable(const RawView& view);
/// Throws if the view is const, or if the buffer's HostAccess keeps the host from writing it.
void require_host_write(const RawView& view);
/// Throws if the buffer's HostAccess keeps the host from reading it.
void require_host_read(const RawView& view);

/// Where a view starts, after checking that it fits and that no loan is in the way of reading or writing it.
Place checked_place(const Engine::Lock& lock, const RawView& view, bool writing);
/// The same for a caller that does not hold the lock.
Place checked_place(const RawView& view, bool writing);

/// How many of the view's elements a host range holds. Throws if its type is wrong or it ends inside an element.
std::size_t elements_in(const RawView& view, ValueType item, std::size_t items);

template <class Void>
std::size_t elements_in(const RawView& view, const HostRange<Void>& host) {
    return elements_in(view, host.type, host.size);
}

/// Throws unless a host range of `given` elements is exactly as long as the view.
void require_same_count(const RawView& view, std::size_t given);

/// Throws unless a copy's source has elements of the same type and size as its target's.
void require_same_elements(const RawView& target, const RawView& source);

inline std::size_t element_bytes(const RawView& view) noexcept {
    return view.element_size() * view.type().size;
}

} // namespace clbuf::detail
