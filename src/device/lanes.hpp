#pragma once

#include "device/lane.hpp"

#include <deque>

namespace clbuf::detail {

cl::CommandQueue make_queue(const cl::Context& context, cl_device_id device, bool profiling);

bool is_profiling(const cl::CommandQueue& queue);

/// Retains a host application's queue, after checking that it is in-order and belongs to `context`.
cl::CommandQueue retain_host_queue(cl_command_queue queue, cl_context context);

/// All of a context's queues. Stamps point at them, so one that falls out of use is kept, and handed out again.
/// Not thread-safe.
class Lanes {
public:
    explicit Lanes(cl::CommandQueue first);

    Lane& first() noexcept { return *first_; }
    std::size_t size() const noexcept { return lanes_.size(); }
    Lane& operator[](std::size_t index) noexcept { return lanes_[index]; }
    auto begin() noexcept { return lanes_.begin(); }
    auto end() noexcept { return lanes_.end(); }

    /// Whether more than one is in use. Only then is an event for each command worth its cost.
    bool several() const noexcept { return in_use_ > 1; }

    /// A queue that nobody uses, with the first one's device and profiling.
    Lane& spare();

    void add_user(Lane& lane);
    void remove_user(Lane& lane) noexcept;

private:
    std::deque<Lane> lanes_;
    Lane* first_;
    std::size_t in_use_ = 1;
    std::size_t times_reused_ = 0;
};

} // namespace clbuf::detail
