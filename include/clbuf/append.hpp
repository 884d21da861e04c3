#pragma once

#include <clbuf/export.hpp>
#include <clbuf/kernel.hpp>

#include <array>
#include <span>
#include <variant>

namespace clbuf {

/// A buffer that a kernel appends to. append_to() makes one.
struct AppendTarget {
    Buffer* buffer;
};

/// Binds to the parameters that `APPEND_BUFFER` in "clbuf/append.cl" declares.
inline AppendTarget append_to(Buffer& buffer) {
    return {&buffer};
}

/// One argument of launch_appending().
using AppendingArgument = std::variant<AppendTarget, Argument>;

/// The form of launch_appending() for arguments that are chosen at run time.
CLBUF_API void launch_appending_with(const Kernel& kernel, const Range& range,
                                     std::span<const AppendingArgument> arguments);

/// Launches and waits. If a target was too small, it grows that and launches again, so nothing is dropped.
/// New elements follow a target's present ones, in no set order. A target can reach 2^32 - 1 elements.
/// Since the kernel may run more than once, any other memory that it could write is refused.
template <class... Arguments>
void launch_appending(const Kernel& kernel, const Range& range, Arguments&&... arguments) {
    const auto erased = []<class Given>(Given& given) -> AppendingArgument {
        if constexpr (std::is_same_v<std::remove_const_t<Given>, AppendTarget>) {
            return given;
        } else {
            return Argument(given);
        }
    };
    launch_appending_with(kernel, range, std::array<AppendingArgument, sizeof...(Arguments)>{erased(arguments)...});
}

} // namespace clbuf
