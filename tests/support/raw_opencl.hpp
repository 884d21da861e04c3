#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <clbuf/queue.hpp>

#include <doctest/doctest.h>

namespace clbuf::test {

/// Holds back a queue's later commands until it is opened, so that tests of ordering need no timing.
class Gate {
public:
    Gate(const Context& context, cl_command_queue queue) : event_(clCreateUserEvent(context.native(), nullptr)) {
        REQUIRE(clEnqueueBarrierWithWaitList(queue, 1, &event_, nullptr) == CL_SUCCESS);
    }
    Gate(const Context& context, const Queue& queue) : Gate(context, queue.native()) {}
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

    ~Gate() { open(); }

    void open() {
        if (event_ != nullptr) {
            clSetUserEventStatus(event_, CL_COMPLETE);
            clReleaseEvent(std::exchange(event_, nullptr));
        }
    }

private:
    cl_event event_;
};

inline void raw_fill(cl_command_queue queue, cl_mem memory, cl_int value, std::size_t count) {
    REQUIRE(clEnqueueFillBuffer(queue, memory, &value, sizeof value, 0, count * sizeof value, 0, nullptr, nullptr) ==
            CL_SUCCESS);
}

} // namespace clbuf::test
