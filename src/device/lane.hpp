#pragma once

#include "base/opencl.hpp"
#include "device/clock.hpp"

#include <cstddef>
#include <deque>
#include <memory>
#include <span>

namespace clbuf::detail {

/// An in-order OpenCL queue that numbers its commands, so that other queues can wait for one. Not thread-safe.
class Lane {
public:
    Lane(cl::CommandQueue queue, std::size_t index) : queue_(std::move(queue)), index_(index) {}

    cl_command_queue native() const noexcept { return queue_(); }
    const cl::CommandQueue& queue() const noexcept { return queue_; }
    std::size_t index() const noexcept { return index_; }

    /// Numbers whatever was enqueued last. Without its event, a later wait for it also waits for what followed it.
    Stamp issue() noexcept { return {this, ++issued_}; }
    Stamp issue(cl::Event event);

    Stamp last() noexcept { return {this, issued_}; }
    void note_ended(std::uint64_t ticket) noexcept { ended_ = std::max(ended_, ticket); }

    /// Whether a command is known to have ended, after asking the driver about the events at hand.
    bool has_ended(std::uint64_t ticket) noexcept;

    bool is_idle() noexcept { return has_ended(issued_); }

    /// Makes this queue's later commands wait for a command of any queue.
    void order_after(Stamp stamp) {
        if (stamp.lane != this) [[unlikely]] {
            wait_across(stamp);
        }
    }
    void order_after(const Clock& clock) {
        clock.for_each([this](Stamp stamp) { order_after(stamp); });
    }

    /// Gives the commands so far an event, if they have none.
    void checkpoint() { event_for(issued_); }

    /// A copy of `bytes` that stays put until the next command issued here has ended, or null if there is no room.
    std::byte* keep(std::span<const std::byte> bytes);

    /// Waits for all commands, for callers that can do nothing about a failure.
    void settle() noexcept {
        clFinish(native());
        ended_ = issued_;
    }

    /// Settles, and lets go of the driver's objects.
    void close() noexcept;

    /// How many Queue handles refer to it.
    std::size_t users = 0;

private:
    struct Recorded {
        std::uint64_t ticket;
        cl::Event event;
    };

    void wait_across(Stamp stamp);
    const cl::Event* event_for(std::uint64_t ticket);

    cl::CommandQueue queue_;
    std::size_t index_;
    std::uint64_t issued_ = 0;
    std::uint64_t ended_ = 0;
    std::deque<Recorded> events_;
    Clock awaited_;

    std::unique_ptr<std::byte[]> kept_;
    std::size_t kept_size_ = 0;
    std::uint64_t kept_until_ = 0;
};

/// Whether all of a clock's commands, but for those on `except`, are known to have ended.
inline bool all_ended(const Clock& clock, const Lane* except = nullptr) noexcept {
    bool ended = true;
    clock.for_each(
        [&](Stamp stamp) { ended = ended && (stamp.lane == except || stamp.lane->has_ended(stamp.ticket)); });
    return ended;
}

} // namespace clbuf::detail
