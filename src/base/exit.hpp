#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace clbuf::detail {

// A driver's own statics are destroyed at exit, and calling it after that can crash. So pending work is drained in
// an exit hook while the driver is whole, and from then on destructors leave its objects to the operating system.
// They do the same in a forked child, which has the driver's objects but none of the threads behind them.

/// Whether destructors must not call the driver: the exit hook has run, or this is a forked child.
bool driver_is_gone() noexcept;

/// Call before the first call to a driver. From then on, require_no_fork() throws in any child that is forked.
void watch_for_forks();

/// Throws in a child that was forked after the driver started, where a call to the driver would hang.
void require_no_fork();

/// Call after the driver may have made new statics, so that the hook runs before their destructors.
void renew_exit_hook();

/// Has the hook renewed when this thread ends, which for the one that calls `exit` is before any static is destroyed.
/// A driver's compiler makes more statics at the first launches, after the build that renewed it last.
void renew_exit_hook_at_thread_end() noexcept;

/// Has the exit hook call `drain`, unless this object is destroyed first.
class DrainAtExit {
public:
    explicit DrainAtExit(std::function<void()> drain);
    DrainAtExit(const DrainAtExit&) = delete;
    DrainAtExit& operator=(const DrainAtExit&) = delete;
    ~DrainAtExit();

private:
    std::function<void()> drain_;
};

/// Keeps an object reachable until the process ends, so that leak checkers do not report it.
void abandon(const void* object) noexcept;

/// Calls `destroy`, which the exit hook will wait for. If the driver is gone, it abandons `object` instead.
void destroy_or_abandon(const void* object, const std::function<void()>& destroy) noexcept;

/// Like `std::make_shared`, for an object whose destructor calls the driver.
template <class T, class... Arguments>
std::shared_ptr<T> make_driver_object(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...),
            [](T* object) { destroy_or_abandon(object, [object] { delete object; }); }};
}

} // namespace clbuf::detail
