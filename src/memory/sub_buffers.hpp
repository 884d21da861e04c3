#pragma once

#include "base/opencl.hpp"
#include "memory/coverage.hpp"

#include <clbuf/device.hpp>

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace clbuf::detail {

/// NVIDIA's driver crashes when a sub-buffer is destroyed while a newer one overlaps it. Its commands also slow down
/// with the square of the number that overlap theirs: by 0.3 ms at 250, and by 8 ms at 500.
inline bool minds_overlaps(const Device& device) {
    return device.platform.starts_with("NVIDIA");
}

/// The sub-buffers of one allocation, made on first use and cached until there are too many.
class SubBuffers {
public:
    /// How badly they need shedding.
    enum class Clutter { none, some, much };

    SubBuffers(cl::Buffer root, bool minds_overlaps) : root_(std::move(root)), minds_overlaps_(minds_overlaps) {}
    SubBuffers(const SubBuffers&) = delete;
    SubBuffers& operator=(const SubBuffers&) = delete;
    ~SubBuffers();

    cl_mem root() const noexcept { return root_(); }
    std::size_t count() const noexcept { return stack_.size(); }

    /// The sub-buffer of these bytes, good until shed(). `created` counts the new ones.
    const cl::Buffer& at(std::size_t offset, std::size_t size, std::size_t& created);

    bool has(std::size_t offset, std::size_t size) const { return cache_.contains({offset, size}); }

    Clutter clutter(std::size_t live_buffers) const noexcept;
    /// Whether a handle that the host keeps could hold too many older ones in place.
    bool would_trap_many() const noexcept { return minds_overlaps_ && coverage_.deepest() > 32; }

    /// Whether shed() needs all commands on them to have ended.
    bool sheds_only_when_idle() const noexcept { return minds_overlaps_; }
    /// Releases them, newest first. Where the driver minds overlaps, one that somebody else holds stays, and so do the
    /// older ones under any that stays.
    void shed() noexcept;

private:
    using Cache = std::map<std::pair<std::size_t, std::size_t>, cl::Buffer>;

    cl::Buffer root_;
    bool minds_overlaps_;
    Cache cache_;
    std::vector<Cache::iterator> stack_; ///< Oldest first.
    Coverage coverage_;
    // What the last shed() had to leave.
    std::size_t count_left_ = 0;
    std::size_t depth_left_ = 0;
};

} // namespace clbuf::detail
