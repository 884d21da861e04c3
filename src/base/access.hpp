#pragma once

#include <clbuf/detail.hpp>

#include <utility>

namespace clbuf::detail {

/// The public handles name this as a friend, so that the compiled code can reach their private parts.
struct Access {
    template <class Handle>
    static auto& state(Handle& handle) noexcept {
        return handle.state_;
    }

    template <class View>
    static auto& storage(View& view) noexcept {
        return view.storage_;
    }

    template <class View>
    static std::size_t offset_bytes(const View& view) noexcept {
        return view.offset_bytes_;
    }

    template <class Resizable>
    static void extend(Resizable& buffer, std::size_t count) {
        buffer.extend(count);
    }

    template <class Scope>
    static auto& enclosing(Scope& scope) noexcept {
        return scope.enclosing_;
    }

    template <class Handle, class... Parts>
    static Handle make(Parts&&... parts) {
        return Handle(std::forward<Parts>(parts)...);
    }
};

} // namespace clbuf::detail
