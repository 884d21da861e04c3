#pragma once

#include "memory/idle_blocks.hpp"
#include "memory/slab.hpp"

#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace clbuf::detail {

inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// Empty slabs that have left a pool. They count as held until Pool::note_freed() is told that they are gone.
struct RetiredSlabs {
    std::vector<std::unique_ptr<Slab>> slabs;
    /// The commands that must end before they are destroyed.
    VectorClock last_use;
    std::size_t bytes = 0;
};

/// Cuts blocks out of a few large slabs, and joins them again when they come back. It only keeps the books: its owner
/// makes and destroys the slabs, and can do so without holding a lock. Not thread-safe.
class Pool {
public:
    struct Limits {
        std::size_t alignment; ///< A power of two.
        std::size_t budget;
        std::size_t largest_slab;
        bool pooling; ///< When false, each block is a slab of its own, and is never reused.
    };

    struct Counters {
        std::size_t slabs_made = 0;
        std::size_t in_use = 0;
        std::size_t held = 0;
        std::size_t peak_in_use = 0;
        std::size_t peak_held = 0;
    };

    explicit Pool(Limits limits) : limits_(limits) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    /// The size of the block for a request, which must not be 0. Throws OutOfMemory if no slab could ever hold it.
    std::size_t block_size(std::size_t request) const;

    // Each of these finds an idle block of at least `size` bytes, or returns null. It is a whole image if given a
    // layout, and otherwise never one.

    /// Passes over blocks that would waste a huge slab and, if given a queue, over those that other queues still use.
    Block* find_good(std::size_t size, const OrderedQueue* queue = nullptr, const ImageLayout* image = nullptr) const;
    /// Takes only a block that no command uses any more.
    Block* find_quiet(std::size_t size) const;
    Block* find_any(std::size_t size, const ImageLayout* image = nullptr) const;

    /// Cuts `size` bytes from the start of an idle block.
    Block& take(Block& idle, std::size_t size);
    void give_back(Block& block) noexcept;

    // A buffer that is being moved has two blocks for a while. These leave the counters alone, so that it counts once.
    Block& take_uncounted(Block& idle, std::size_t size);
    void give_back_uncounted(Block& block) noexcept;

    /// The size that a new slab should have, if it is made for a block of `size` bytes.
    std::size_t slab_size_for(std::size_t size) const noexcept;
    /// How much of the budget is spoken for.
    std::size_t committed() const noexcept { return counters_.held + being_made_ + spilled_; }
    /// Sets part of the budget aside for a new slab, and returns false if there is no room. The slab may take over the
    /// room that is kept for the spill slab that it replaces. Follow it with add() or cancel().
    bool reserve(std::size_t size, const Slab* replaced = nullptr) noexcept;
    void cancel(std::size_t size) noexcept { being_made_ -= size; }
    /// Returns the new slab's one idle block. A spill slab needs no reservation: it keeps room for its buffers' return.
    Block& add(std::unique_ptr<Slab> slab);

    RetiredSlabs retire(Slab& empty);
    /// Retires the empty slabs that are smaller than a size. It leaves those that are busy, unless `even_busy` is set.
    RetiredSlabs retire_empty(bool even_busy, std::size_t smaller_than = unlimited);
    /// Retires those that are too small for a new block, if the pool would otherwise grow well past its peak use.
    RetiredSlabs retire_outgrown(bool even_busy, std::size_t size);
    /// Retires the idle images, if a new one would otherwise take the pool far past its peak use.
    RetiredSlabs retire_surplus_images(bool even_busy, std::size_t size);
    void note_freed(std::size_t bytes) noexcept;
    /// Whether some thread is making or destroying a slab.
    bool is_changing() const noexcept { return being_made_ + being_freed_ > 0; }

    const Limits& limits() const noexcept { return limits_; }
    const Counters& counters() const noexcept { return counters_; }
    std::span<const std::unique_ptr<Slab>> slabs() const noexcept { return slabs_; }
    std::size_t largest_idle_block() const noexcept;

    /// Called after the counters change, if set. It must not throw.
    std::function<void(const Counters&)> on_change;

private:
    IdleBlocks& idle_list(const Block& block) noexcept { return block.slab->image ? idle_images_ : idle_; }
    template <class Predicate>
    RetiredSlabs retire_empty_if(bool even_busy, const Predicate& is_chosen);
    void retire_into(RetiredSlabs& retired, Slab& empty);
    void absorb_next(Block& block) noexcept;
    Block& new_block(Slab& slab, std::size_t offset, std::size_t size);
    void recycle(Block& block) noexcept { block.after = std::exchange(spare_blocks_, &block); }
    void changed() const noexcept {
        if (on_change) [[unlikely]] {
            on_change(counters_);
        }
    }

    Limits limits_;
    Counters counters_;
    // The bytes of the slabs that are being made, of those that are being destroyed, and of the spill slabs.
    std::size_t being_made_ = 0;
    std::size_t being_freed_ = 0;
    std::size_t spilled_ = 0;
    std::vector<std::unique_ptr<Slab>> slabs_;
    IdleBlocks idle_;
    IdleBlocks idle_images_;
    std::deque<Block> blocks_;
    Block* spare_blocks_ = nullptr; ///< Unused entries of `blocks_`, linked through `after`.
};

} // namespace clbuf::detail
