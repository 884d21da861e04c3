#include "device/ordered_queue.hpp"

#include "device/events.hpp"

namespace clbuf::detail {

CommandId OrderedQueue::issue(cl::Event event) {
    ++issued_;
    if (event() != nullptr) {
        // Events would pile up if nobody ever asked about them.
        if (constexpr std::uint64_t pruning_interval = 32; issued_ % pruning_interval == 0) {
            poll();
        }
        events_.push_back({issued_, std::move(event)});
    }
    return last();
}

void OrderedQueue::note_ended(std::uint64_t number) noexcept {
    ended_ = std::max(ended_, number);
    const auto drop_ended = [this](auto& entries) {
        while (!entries.empty() && entries.front().number <= ended_) {
            entries.pop_front();
        }
    };
    drop_ended(events_);
    drop_ended(in_flight_);
}

bool OrderedQueue::has_ended(std::uint64_t number) noexcept {
    while (number > ended_ && !events_.empty() && detail::has_ended(events_.front().held)) {
        note_ended(events_.front().number);
    }
    return number <= ended_;
}

cl::Event OrderedQueue::event_after(std::uint64_t number) {
    if (has_ended(number)) {
        return {};
    }
    if (events_.empty() || events_.back().number < number) {
        events_.push_back({issued_, mark(native())});
    }
    return std::ranges::lower_bound(events_, number, {}, &HeldUntil<cl::Event>::number)->held;
}

void OrderedQueue::order_after_other_queue(CommandId command) {
    if (awaited_.covers(command)) {
        return;
    }
    if (const cl::Event event = command.queue->event_after(command.number); event() != nullptr) {
        // OpenCL lets one queue wait on another's event only once that queue has been flushed.
        check(clFlush(command.queue->native()), "clFlush");
        hold_until(native(), event);
    }
    awaited_.add(command);
}

void OrderedQueue::close() noexcept {
    note_ended(issued_);
    queue_ = cl::CommandQueue();
}

} // namespace clbuf::detail
