#include "device/events.hpp"

#include <thread>

namespace clbuf::detail {
namespace {

/// Going to sleep and being woken takes as long as a small job, so polling can halve its time. But on a busy machine
/// the job needs this very core, so after a poll in vain a thread leaves more and more waits to the driver.
class Poller {
public:
    static Poller& of_this_thread() noexcept {
        thread_local Poller poller;
        return poller;
    }

    /// Polls the event that `get_event` gives, unless this wait is one to skip.
    void poll_if_due(const auto& get_event) {
        if (waits_to_skip_ > 0 && --waits_to_skip_ > 0) {
            return;
        }
        const cl::Event& event = get_event();
        constexpr unsigned longest_pause = 256;
        // A yield in between could cost a whole time slice.
        if (poll_for(std::chrono::microseconds(150), [&] { return has_ended(event); })) {
            pause_ -= (pause_ + 3) / 4;
        } else {
            waits_to_skip_ = pause_ = std::min(4 * pause_ + 2, longest_pause);
        }
    }

private:
    unsigned pause_ = 0;
    unsigned waits_to_skip_ = 0;
};

} // namespace

cl_int status_of(const cl::Event& event) noexcept {
    cl_int status = CL_COMPLETE;
    const cl_int asked = clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (asked == CL_SUCCESS && status == CL_COMPLETE) {
        // OpenCL makes a command's writes visible at a wait, and not at a query. This one returns at once.
        clWaitForEvents(1, &event());
    }
    return asked == CL_SUCCESS ? status : asked;
}

void poll_briefly(const cl::Event& event) noexcept {
    Poller::of_this_thread().poll_if_due([&]() -> const cl::Event& { return event; });
}

cl_int await(const cl::Event& event, WaitPolicy policy) noexcept {
    if (policy == WaitPolicy::automatic) {
        poll_briefly(event);
        policy = WaitPolicy::block;
    }
    if (policy == WaitPolicy::block && event.wait() == CL_SUCCESS) {
        return CL_COMPLETE;
    }
    // After a failed wait the command may still be running, and with it the use of the caller's memory.
    cl_int status = CL_COMPLETE;
    while ((status = status_of(event)) > CL_COMPLETE) {
        if (policy != WaitPolicy::spin) {
            std::this_thread::yield();
        }
    }
    return status;
}

cl_int flush_and_await(cl_command_queue queue, const cl::Event& event, WaitPolicy policy) noexcept {
    // A blocking wait flushes by itself.
    return await(event, policy != WaitPolicy::block && clFlush(queue) == CL_SUCCESS ? policy : WaitPolicy::block);
}

cl::Event mark(cl_command_queue queue) {
    cl::Event event;
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event()), "clEnqueueMarkerWithWaitList");
    check(clFlush(queue), "clFlush");
    return event;
}

void hold_until(cl_command_queue queue, const cl::Event& event) {
    check(clEnqueueBarrierWithWaitList(queue, 1, &event(), nullptr), "clEnqueueBarrierWithWaitList");
}

WaitPolicy policy_on(const Device& device, WaitPolicy wanted) noexcept {
    // A GPU's driver does its own polling, and a single core is needed for the work.
    const bool polling_pays = device.type == DeviceType::cpu && std::thread::hardware_concurrency() > 1;
    return wanted == WaitPolicy::automatic && !polling_pays ? WaitPolicy::block : wanted;
}

void drain(cl_command_queue queue, WaitPolicy policy) {
    if (policy == WaitPolicy::automatic) {
        Poller::of_this_thread().poll_if_due([&] { return mark(queue); });
        policy = WaitPolicy::block;
    }
    if (policy == WaitPolicy::block) {
        check(clFinish(queue), "clFinish");
    } else {
        check(await(mark(queue), policy), "waiting for a queue");
    }
}

} // namespace clbuf::detail
