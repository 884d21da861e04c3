#include "memory/sub_buffer_keeper.hpp"

#include "device/events.hpp"

#include <clbuf/error.hpp>

namespace clbuf::detail {

using Clutter = SubBuffers::Clutter;

const cl::Buffer& SubBufferKeeper::at(Slab& slab, std::size_t offset, std::size_t size) {
    const cl::Buffer& handle = slab.sub_buffers.at(offset, size, created_);
    if (slab.sub_buffers.clutter(live_buffers_) != Clutter::none &&
        std::ranges::count(cluttered_, slab.self, &std::weak_ptr<Slab>::lock) == 0) {
        cluttered_.push_back(slab.self);
    }
    return handle;
}

void SubBufferKeeper::tidy_cluttered() noexcept {
    std::erase_if(cluttered_, [this](const std::weak_ptr<Slab>& listed) {
        const auto slab = listed.lock();
        const Clutter clutter = slab ? slab->sub_buffers.clutter(live_buffers_) : Clutter::none;
        if (clutter == Clutter::some && !queues_are_about_idle()) {
            return false;
        }
        if (clutter != Clutter::none) {
            shed(*slab);
        }
        return true;
    });
}

/// Clutter costs time only where the device keeps up with the host, and then its queues empty in a moment.
bool SubBufferKeeper::queues_are_about_idle() noexcept {
    const auto idle = [this] { return std::ranges::all_of(lanes_, &Lane::is_idle); };
    if (const bool is_idle_now = idle(); is_idle_now || created_ < next_attempt_) {
        return is_idle_now;
    }
    constexpr std::size_t creations_between_attempts = 8;
    next_attempt_ = created_ + creations_between_attempts;
    try {
        std::ranges::for_each(lanes_, &Lane::checkpoint);
    } catch (const Error&) {
        return false;
    }
    return poll_for(std::chrono::microseconds(30), idle);
}

void SubBufferKeeper::tidy_before_lending(Slab& slab) noexcept {
    if (slab.sub_buffers.would_trap_many()) {
        shed(slab);
    }
}

void SubBufferKeeper::shed(Slab& slab) noexcept {
    if (slab.sub_buffers.sheds_only_when_idle()) {
        std::ranges::for_each(lanes_, &Lane::settle);
    }
    slab.shed_sub_buffers();
}

} // namespace clbuf::detail
