#pragma once

#include "base/opencl.hpp"
#include "memory/coverage.hpp"

#include <clbuf/device.hpp>

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace clbuf::detail {

class OrderedQueue;

/// The sub-buffers of one driver allocation, made on first use and cached until there are too many.
///
/// NVIDIA's driver "minds overlaps": it crashes when a sub-buffer is destroyed while a newer one overlaps it, and its
/// commands slow down with the square of the number that overlap theirs, by 0.3 ms at 250 and by 8 ms at 500.
class SubBuffers {
public:
    /// When the cache should be emptied.
    enum class Eviction {
        not_due,
        when_idle, ///< If the queue is idle, or becomes so in a moment.
        now,       ///< Even if that means waiting for the queue.
    };

    SubBuffers(cl::Buffer root, const Device& device);
    SubBuffers(const SubBuffers&) = delete;
    SubBuffers& operator=(const SubBuffers&) = delete;
    ~SubBuffers();

    cl_mem root() const noexcept { return root_(); }
    std::size_t count() const noexcept { return stack_.size(); }
    bool minds_overlaps() const noexcept { return minds_overlaps_; }

    /// The sub-buffer of these bytes, which is valid until the next eviction. If it is new, `created` goes up by one.
    const cl::Buffer& at(std::size_t offset, std::size_t size, std::size_t& created);

    /// Call after a command on `queue` has needed a new sub-buffer. If there are now too many, eviction falls to the
    /// next call on that queue, so that only the thread whose work filled the cache ever waits for it.
    void review(const OrderedQueue& queue, std::size_t live_buffers) noexcept;
    /// Call before the host is given these bytes' sub-buffer, since the older ones under it must stay as long as it
    /// does.
    void review_before_lending(const OrderedQueue& queue, std::size_t offset, std::size_t size) noexcept;

    Eviction due_on(const OrderedQueue& queue) const noexcept {
        return &queue == filled_by_ ? due_ : Eviction::not_due;
    }
    /// Puts off an eviction that found the queue busy, until a few more sub-buffers have been made.
    void postpone() noexcept;

    /// Releases the sub-buffers, newest first. Where the driver minds overlaps, those stay that lie in `busy` bytes or
    /// that somebody else holds, and so do the older ones under any that stays.
    void evict(const Coverage& busy = {}) noexcept;

private:
    using Cache = std::map<std::pair<std::size_t, std::size_t>, cl::Buffer>;

    cl::Buffer root_;
    bool minds_overlaps_;
    Cache cache_;
    std::vector<Cache::iterator> stack_; ///< Oldest first.
    Coverage coverage_;

    Eviction due_ = Eviction::not_due;
    const OrderedQueue* filled_by_ = nullptr;
    std::size_t postponed_until_count_ = 0;
    // What the last eviction had to leave.
    std::size_t count_left_ = 0;
    std::size_t depth_left_ = 0;
};

} // namespace clbuf::detail
