#pragma once

#include "base/opencl.hpp"

#include <clbuf/context_options.hpp>

#include <chrono>

namespace clbuf::detail {

/// Returns a positive number while the command is pending, and after that CL_COMPLETE or its error.
cl_int status_of(const cl::Event& event) noexcept;

inline bool has_ended(const cl::Event& event) noexcept {
    return status_of(event) <= CL_COMPLETE;
}

/// Asks, without a pause, until `done` is true or the time is up. Returns its last answer.
template <class Predicate>
bool poll_for(std::chrono::microseconds time, const Predicate& done) {
    const auto deadline = std::chrono::steady_clock::now() + time;
    while (!done()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
    }
    return true;
}

/// Polls for a moment, as `automatic` does before it blocks.
void poll_briefly(const cl::Event& event) noexcept;

/// Turns `automatic` into `block` on a device where polling does not pay.
WaitPolicy policy_on(const Device& device, WaitPolicy wanted) noexcept;

/// Waits for a command on a queue that has been flushed, and returns its final status.
cl_int await(const cl::Event& event, WaitPolicy policy) noexcept;

/// Waits in the same way for a command that may not have been flushed.
cl_int flush_and_await(cl_command_queue queue, const cl::Event& event, WaitPolicy policy) noexcept;

/// Flushes the queue, and returns an event that ends when everything now on it has ended.
cl::Event mark(cl_command_queue queue);

/// Holds back the queue's later commands until `event` has ended.
void hold_until(cl_command_queue queue, const cl::Event& event);

/// Waits for everything now on the queue.
void drain(cl_command_queue queue, WaitPolicy policy);

} // namespace clbuf::detail
