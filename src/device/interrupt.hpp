#pragma once

#include "device/events.hpp"

#include <clbuf/device.hpp>

namespace clbuf::detail {

/// Whether this thread is in an InterruptScope that has a check.
bool is_interruptible() noexcept;

/// Waits as await() does, and calls the check of this thread's InterruptScope now and then, if it has one.
cl_int await_or_interrupt(const cl::Event& event, const Device& device, WaitPolicy policy);

} // namespace clbuf::detail
