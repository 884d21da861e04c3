#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace clbuf::detail {

// A driver's own statics are destroyed at exit, and calling it after that can crash. So pending work is drained in
// an exit hook while the driver is whole, and from then on destructors leave its objects to the operating system.

/// Whether the exit hook has run.
bool process_is_exiting() noexcept;

/// Call after the driver may have made new statics, so that the hook runs before their destructors.
void renew_exit_hook();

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

/// Keeps an object reachable for good, so that leak checkers do not report it.
void abandon(const void* object) noexcept;

/// Like `std::make_shared`, for an object whose destructor calls the driver.
template <class T, class... Arguments>
std::shared_ptr<T> make_driver_object(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...), [](T* object) {
                if (process_is_exiting()) {
                    abandon(object);
                } else {
                    delete object;
                }
            }};
}

} // namespace clbuf::detail
