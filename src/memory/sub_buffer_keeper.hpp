#pragma once

#include "device/lanes.hpp"
#include "memory/slab.hpp"

namespace clbuf::detail {

/// Hands out a context's sub-buffers, and picks the moments to shed those of a cluttered slab. Not thread-safe.
class SubBufferKeeper {
public:
    SubBufferKeeper(Lanes& lanes, const std::size_t& live_buffers) : lanes_(lanes), live_buffers_(live_buffers) {}

    /// Good until one of the next two is called.
    const cl::Buffer& at(Slab& slab, std::size_t offset, std::size_t size);

    /// Sheds where that is due. If it would mean waiting for the queues, only much clutter is reason enough.
    void tidy() noexcept {
        if (!cluttered_.empty()) [[unlikely]] {
            tidy_cluttered();
        }
    }

    /// Call before the host is given a handle, since those under it cannot be shed while it holds that.
    void tidy_before_lending(Slab& slab) noexcept;

    std::size_t created() const noexcept { return created_; }

private:
    void tidy_cluttered() noexcept;
    bool queues_are_about_idle() noexcept;
    void shed(Slab& slab) noexcept;

    Lanes& lanes_;
    const std::size_t& live_buffers_;
    std::size_t created_ = 0;
    std::size_t next_attempt_ = 0; ///< The value of `created_` at which to poll the queues again.
    std::vector<std::weak_ptr<Slab>> cluttered_;
};

} // namespace clbuf::detail
