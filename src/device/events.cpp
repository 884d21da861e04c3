#include "device/events.hpp"

#include <thread>

namespace clbuf::detail {

cl_int status_of(const cl::Event& event) noexcept {
    cl_int status = CL_COMPLETE;
    const cl_int asked = clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return asked == CL_SUCCESS ? status : asked;
}

cl_int await(const cl::Event& event, WaitPolicy policy) noexcept {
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

cl::Event mark(cl_command_queue queue) {
    cl::Event event;
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event()), "clEnqueueMarkerWithWaitList");
    check(clFlush(queue), "clFlush");
    return event;
}

void hold_until(cl_command_queue queue, const cl::Event& event) {
    check(clEnqueueBarrierWithWaitList(queue, 1, &event(), nullptr), "clEnqueueBarrierWithWaitList");
}

void drain(cl_command_queue queue, WaitPolicy policy) {
    if (policy == WaitPolicy::block) {
        check(clFinish(queue), "clFinish");
    } else {
        check(await(mark(queue), policy), "waiting for a queue");
    }
}

} // namespace clbuf::detail
