#pragma once

#include "memory/idle_blocks.hpp"
#include "memory/slab.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace clbuf::detail {

class Pool;

struct ReturnToPool {
    Pool* pool = nullptr;
    void operator()(Block* block) const noexcept;
};

/// A block on loan from a pool. Destroy it under the lock that guards the pool.
using Lease = std::unique_ptr<Block, ReturnToPool>;

/// Cuts blocks out of a few large driver allocations, and joins them again when they come back. Not thread-safe.
class Pool {
public:
    struct Limits {
        std::size_t alignment; ///< A power of two.
        std::size_t budget;
        std::size_t largest_slab;
        bool pooling; ///< When false, each block is a slab of its own, freed when it comes back.
    };

    struct Counters {
        std::size_t slabs_made = 0;
        std::size_t in_use = 0;
        std::size_t held = 0;
        std::size_t peak_in_use = 0;
        std::size_t peak_held = 0;
    };

    /// Asks the driver for a slab of that size. Throws OutOfMemory.
    using SlabSource = std::function<std::unique_ptr<Slab>(std::size_t)>;

    Pool(Limits limits, SlabSource make_slab);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    /// A block of at least `size` bytes, not 0, whose usage tells what commands on it must wait for. Given a `lane`,
    /// it avoids blocks that other queues are still using. Throws OutOfMemory, after trimming and trying again.
    Lease take(std::size_t size, Lane* lane = nullptr);

    /// Gives idle slabs back to the driver, once the commands on them have ended.
    void trim() noexcept;

    const Limits& limits() const noexcept { return limits_; }
    const Counters& counters() const noexcept { return counters_; }
    std::size_t largest_idle_block() const noexcept;
    /// Whether these host bytes lie in one of the slabs.
    bool contains(const void* host, std::size_t size) const noexcept;

    /// Called after the counters change, if set. It must not throw.
    std::function<void(const Counters&)> on_change;

private:
    friend ReturnToPool;

    Block* find_idle(std::size_t size, Lane* lane) const;
    Block& grow(std::size_t size, const Lane* lane);
    Block& add_slab(std::size_t size);
    std::size_t slab_size_for(std::size_t size) const noexcept;
    void free_idle_slabs(std::size_t smaller_than, bool spare_busy) noexcept;
    void free_slab(Block& whole) noexcept;
    void split(Block& block, std::size_t size) noexcept;
    void absorb_next(Block& block) noexcept;
    void give_back(Block& block) noexcept;
    Block& new_block() noexcept;
    void changed() const noexcept {
        if (on_change) [[unlikely]] {
            on_change(counters_);
        }
    }

    Limits limits_;
    SlabSource make_slab_;
    Counters counters_;
    std::vector<std::unique_ptr<Slab>> slabs_;
    IdleBlocks idle_;
    std::deque<Block> blocks_;
    Block* spare_blocks_ = nullptr; ///< Unused entries of `blocks_`, linked through `after`.
};

} // namespace clbuf::detail
