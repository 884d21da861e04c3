#pragma once

#include "device/ordered_queue.hpp"

#include <deque>

namespace clbuf::detail {

cl::CommandQueue make_queue(const cl::Context& context, cl_device_id device, bool profiling);

bool is_profiling(const cl::CommandQueue& queue);

/// Retains a host application's queue, after checking that it is in-order and belongs to `context`.
cl::CommandQueue retain_host_queue(cl_command_queue queue, cl_context context);

/// All of a context's queues. Ordering records point at them, so one that falls out of use is kept, and handed out
/// again. Not thread-safe.
class QueueSet {
public:
    explicit QueueSet(cl::CommandQueue first);

    OrderedQueue& first() noexcept { return *first_; }
    auto begin() noexcept { return queues_.begin(); }
    auto end() noexcept { return queues_.end(); }

    /// Whether more than one is in use. Only then is an event for each command worth its cost.
    bool several() const noexcept { return in_use_ > 1; }

    /// Finds or makes a queue that nobody uses, with the first one's device and profiling.
    OrderedQueue& spare();

    /// These count the Queue handles that refer to a queue.
    void add_user(OrderedQueue& queue);
    void remove_user(OrderedQueue& queue) noexcept;

private:
    std::deque<OrderedQueue> queues_;
    OrderedQueue* first_;
    std::size_t in_use_ = 1;
    std::size_t times_reused_ = 0;
};

} // namespace clbuf::detail
