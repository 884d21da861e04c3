#pragma once

#include "base/opencl.hpp"
#include "device/ordering.hpp"

#include <cstddef>
#include <deque>
#include <memory>

namespace clbuf::detail {

/// An in-order OpenCL queue that numbers its commands, so that other queues and threads can wait for one of them.
/// No member waits for the device. Not thread-safe.
class OrderedQueue {
public:
    OrderedQueue(cl::CommandQueue queue, std::size_t index) : queue_(std::move(queue)), index_(index) {}

    cl_command_queue native() const noexcept { return queue_(); }
    const cl::CommandQueue& handle() const noexcept { return queue_; }
    /// Its place among the context's queues, which names its track in a trace.
    std::size_t index() const noexcept { return index_; }

    /// Numbers whatever was enqueued last. Without its event, a later wait for it also waits for what followed it.
    CommandId issue(cl::Event event = {});
    CommandId last() noexcept { return {this, issued_}; }

    /// Records that the commands up to this number have ended, and lets go of their events and their host memory.
    void note_ended(std::uint64_t number) noexcept;
    /// Whether a command is known to have ended, after asking the driver about the events at hand.
    bool has_ended(std::uint64_t number) noexcept;
    bool is_idle() noexcept { return has_ended(issued_); }
    /// Asks the driver which commands have ended.
    void poll() noexcept { has_ended(issued_); }

    /// The earliest event that ends after a command, which may be a new marker. It is null if the command has ended.
    cl::Event event_after(std::uint64_t number);
    /// Gives the commands so far an event if they have none, so that has_ended() can learn of their end.
    cl::Event checkpoint() { return event_after(issued_); }

    /// Makes this queue's later commands wait for commands on any queues.
    void order_after(CommandId command) {
        if (command.queue != this) [[unlikely]] {
            order_after_other_queue(command);
        }
    }
    void order_after(const VectorClock& commands) {
        commands.for_each([this](CommandId command) { order_after(command); });
    }

    /// Keeps host memory alive until the next command to be issued has ended.
    void keep_alive(std::shared_ptr<const void> memory) { in_flight_.push_back({issued_ + 1, std::move(memory)}); }
    std::size_t transfers_in_flight() const noexcept { return in_flight_.size(); }
    /// The oldest command that keeps host memory alive. There must be one.
    CommandId oldest_transfer() noexcept { return {this, in_flight_.front().number}; }

    /// Lets go of the driver's queue, whose commands must all have ended.
    void close() noexcept;

    /// How many Queue handles refer to it.
    std::size_t users = 0;

private:
    template <class Held>
    struct HeldUntil {
        std::uint64_t number;
        Held held;
    };

    void order_after_other_queue(CommandId command);

    cl::CommandQueue queue_;
    std::size_t index_;
    std::uint64_t issued_ = 0;
    std::uint64_t ended_ = 0;
    std::deque<HeldUntil<cl::Event>> events_;
    std::deque<HeldUntil<std::shared_ptr<const void>>> in_flight_;
    /// The commands of other queues that this one has already been told to wait for.
    VectorClock awaited_;
};

/// Whether all of these commands, apart from any on `except`, are known to have ended.
inline bool all_ended(const VectorClock& commands, const OrderedQueue* except = nullptr) noexcept {
    bool ended = true;
    commands.for_each([&](CommandId command) {
        ended = ended && (command.queue == except || command.queue->has_ended(command.number));
    });
    return ended;
}

} // namespace clbuf::detail
