#include "device/interrupt.hpp"

#include <clbuf/interrupt.hpp>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

namespace clbuf::detail {
namespace {

thread_local InterruptScope::Check interrupt_check = nullptr;

/// OpenCL has no wait with a time limit, but a future has. Wine has no callbacks, so there the caller keeps the promise
/// unfulfilled, and its polls find the end.
std::future<void> end_of(const cl::Event& event, std::unique_ptr<std::promise<void>>& promise) {
    std::future<void> end = promise->get_future();
    const auto fulfil = [](cl_event, cl_int, void* given) {
        std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(given))->set_value();
    };
    if (clSetEventCallback(event(), CL_COMPLETE, fulfil, promise.get()) == CL_SUCCESS) {
        static_cast<void>(promise.release()); // NOLINT(bugprone-unused-return-value): the callback owns it now
    }
    return end;
}

} // namespace

bool is_interruptible() noexcept {
    return interrupt_check != nullptr;
}

cl_int await_or_interrupt(const cl::Event& event, const Device& device, WaitPolicy policy) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    if (!is_interruptible()) {
        return await(event, policy);
    }
    constexpr Clock::duration interval = 50ms;
    const Clock::time_point start = Clock::now();
    if (policy == WaitPolicy::automatic) {
        poll_briefly(event);
    } else if (policy != WaitPolicy::block || device.type != DeviceType::cpu) {
        // A GPU's driver polls in its own waits too, and its callbacks come late.
        poll_for(std::chrono::duration_cast<std::chrono::microseconds>(interval),
                 [&] { return has_ended(event) || (std::this_thread::yield(), false); });
    }
    if (!has_ended(event)) {
        auto promise = std::make_unique<std::promise<void>>();
        const std::future<void> end = end_of(event, promise);
        const auto pause = [&] { return std::clamp<Clock::duration>((Clock::now() - start) / 50, 1ms, interval); };
        Clock::time_point checked = start;
        while (end.wait_for(pause()) == std::future_status::timeout && !has_ended(event)) {
            if (Clock::now() - checked >= interval) {
                interrupt_check();
                checked = Clock::now();
            }
        }
    }
    return await(event, WaitPolicy::block);
}

} // namespace clbuf::detail

namespace clbuf {

InterruptScope::InterruptScope(Check check) noexcept : enclosing_(std::exchange(detail::interrupt_check, check)) {}

InterruptScope::~InterruptScope() {
    detail::interrupt_check = enclosing_;
}

} // namespace clbuf
