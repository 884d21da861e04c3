#include "device/lane.hpp"

#include "base/sizes.hpp"
#include "device/events.hpp"

#include <cstring>

namespace clbuf::detail {

Stamp Lane::issue(cl::Event event) {
    constexpr std::uint64_t pruning_interval = 32;
    const Stamp stamp = issue();
    if (stamp.ticket % pruning_interval == 0) {
        has_ended(stamp.ticket);
    }
    events_.push_back({stamp.ticket, std::move(event)});
    return stamp;
}

bool Lane::has_ended(std::uint64_t ticket) noexcept {
    while (!events_.empty() &&
           (events_.front().ticket <= ended_ || (ticket > ended_ && detail::has_ended(events_.front().event)))) {
        note_ended(events_.front().ticket);
        events_.pop_front();
    }
    return ticket <= ended_;
}

/// The earliest event that covers a command, or null if that has ended.
const cl::Event* Lane::event_for(std::uint64_t ticket) {
    if (has_ended(ticket)) {
        return nullptr;
    }
    if (events_.empty() || events_.back().ticket < ticket) {
        events_.push_back({issued_, mark(native())});
    }
    return &std::ranges::lower_bound(events_, ticket, {}, &Recorded::ticket)->event;
}

void Lane::wait_across(Stamp stamp) {
    if (awaited_.covers(stamp)) {
        return;
    }
    if (const cl::Event* event = stamp.lane->event_for(stamp.ticket)) {
        // OpenCL lets one queue wait on another's event only once that queue has been flushed.
        check(clFlush(stamp.lane->native()), "clFlush");
        hold_until(native(), *event);
    }
    awaited_.add(stamp);
}

std::byte* Lane::keep(std::span<const std::byte> bytes) {
    constexpr std::size_t room = 256 * kib;
    if (kept_until_ <= ended_) {
        kept_size_ = 0;
    }
    if (!fits(kept_size_, bytes.size(), room)) {
        return nullptr;
    }
    if (!kept_) {
        kept_ = std::make_unique_for_overwrite<std::byte[]>(room);
    }
    std::byte* const copy = &kept_[kept_size_];
    std::memcpy(copy, bytes.data(), bytes.size());
    kept_size_ += round_up(bytes.size(), alignof(std::max_align_t));
    kept_until_ = issued_ + 1;
    return copy;
}

void Lane::close() noexcept {
    settle();
    events_.clear();
    queue_ = cl::CommandQueue();
}

} // namespace clbuf::detail
