#pragma once

#include "base/opencl.hpp"

#include <clbuf/context_options.hpp>

namespace clbuf::detail {

/// Positive while the command is pending, then CL_COMPLETE or its error.
cl_int status_of(const cl::Event& event) noexcept;

inline bool has_ended(const cl::Event& event) noexcept {
    return status_of(event) <= CL_COMPLETE;
}

/// Waits for a command on a queue that has been flushed, and returns its final status.
cl_int await(const cl::Event& event, WaitPolicy policy) noexcept;

/// An event that ends when everything now on the queue has. The queue is flushed.
cl::Event mark(cl_command_queue queue);

/// Holds back the queue's later commands until `event` has ended.
void hold_until(cl_command_queue queue, const cl::Event& event);

/// Waits for everything now on the queue.
void drain(cl_command_queue queue, WaitPolicy policy);

} // namespace clbuf::detail
