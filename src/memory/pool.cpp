#include "memory/pool.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "device/ordered_queue.hpp"

namespace clbuf::detail {
namespace {

constexpr std::size_t smallest_slab = 2 * mib;

/// A search that may turn blocks down looks at this many of each size, so that it takes constant time.
constexpr std::size_t short_search = 8;

bool is_open(const Block& block) noexcept {
    return !block.slab->closed && !block.slab->is_spill();
}

} // namespace

std::size_t Pool::block_size(std::size_t request) const {
    if (request > limits_.budget) {
        fail<OutOfMemory>("the memory budget is {}", byte_size(limits_.budget));
    }
    if (request > limits_.largest_slab) {
        fail<OutOfMemory>("the device's largest allocation is {}", byte_size(limits_.largest_slab));
    }
    const std::size_t aligned = (request + limits_.alignment - 1) & ~(limits_.alignment - 1);
    return limits_.pooling ? std::min({aligned, limits_.largest_slab, limits_.budget}) : request;
}

Block* Pool::find_good(std::size_t size, const OrderedQueue* queue, const ImageLayout* image) const {
    // Memory is spent on keeping queues apart only up to a point.
    const bool avoid_busy = queue != nullptr && counters_.held < 2 * counters_.peak_in_use + 8 * smallest_slab;
    if (image != nullptr) [[unlikely]] {
        return idle_images_.find(size, unlimited, [&](const Block& block) {
            return block.slab->image == *image && is_open(block) && (!avoid_busy || all_ended(block.last_use, queue));
        });
    }
    return idle_.find(size, short_search, [&](const Block& block) {
        // A small buffer in a huge empty slab would have to move before that could go back to the driver.
        const bool wasteful = block.is_whole_slab() && block.size / 16 > size && block.size > slab_size_for(size);
        return is_open(block) && !wasteful && (!avoid_busy || all_ended(block.last_use, queue));
    });
}

Block* Pool::find_quiet(std::size_t size) const {
    return idle_.find(size, short_search, [](const Block& block) { return is_open(block) && !block.is_busy(); });
}

Block* Pool::find_any(std::size_t size, const ImageLayout* image) const {
    return image != nullptr ? find_good(size, nullptr, image) : idle_.find(size, unlimited, is_open);
}

Block& Pool::take(Block& idle, std::size_t size) {
    Block& block = take_uncounted(idle, size);
    counters_.in_use += size;
    counters_.peak_in_use = std::max(counters_.peak_in_use, counters_.in_use);
    changed();
    return block;
}

void Pool::give_back(Block& block) noexcept {
    counters_.in_use -= block.size;
    changed();
    give_back_uncounted(block);
}

Block& Pool::take_uncounted(Block& idle, std::size_t size) {
    if (idle.size > size) {
        Block& rest = new_block(*idle.slab, idle.offset + size, idle.size - size);
        rest.last_use = idle.last_use;
        rest.before = &idle;
        rest.after = std::exchange(idle.after, &rest);
        if (rest.after != nullptr) {
            rest.after->before = &rest;
        }
        idle_.insert(rest);
    }
    idle_list(idle).erase(idle);
    idle.size = size;
    idle.slab->bytes_in_use += size;
    return idle;
}

void Pool::give_back_uncounted(Block& block) noexcept {
    block.slab->bytes_in_use -= block.size;
    block.owner = nullptr;
    if (block.after != nullptr && block.after->idle) {
        idle_.erase(*block.after);
        absorb_next(block);
    }
    Block* joined = &block;
    if (block.before != nullptr && block.before->idle) {
        joined = block.before;
        idle_.erase(*joined);
        absorb_next(*joined);
    }
    idle_list(*joined).insert(*joined);
}

/// Slabs grow with the pool, which keeps them few, but stay small beside a budget, which keeps compaction cheap.
std::size_t Pool::slab_size_for(std::size_t size) const noexcept {
    const std::size_t usual =
        std::min({std::max(counters_.in_use / 64, smallest_slab), limits_.budget / 16, limits_.largest_slab});
    return limits_.pooling ? std::max(size, usual & ~(limits_.alignment - 1)) : size;
}

bool Pool::reserve(std::size_t size, const Slab* replaced) noexcept {
    const bool has_room = (replaced != nullptr && replaced->is_spill()) || fits(committed(), size, limits_.budget);
    being_made_ += has_room ? size : 0;
    return has_room;
}

Block& Pool::add(std::unique_ptr<Slab> slab) {
    Slab& added = *slab;
    added.first = &new_block(added, 0, added.size);
    added.first->last_use.reset();
    added.index = slabs_.size();
    slabs_.push_back(std::move(slab));
    idle_list(*added.first).insert(*added.first);
    if (added.is_spill()) {
        spilled_ += added.size;
    } else {
        being_made_ -= added.size;
        ++counters_.slabs_made;
        counters_.held += added.size;
        counters_.peak_held = std::max(counters_.peak_held, counters_.held);
    }
    return *added.first;
}

RetiredSlabs Pool::retire(Slab& empty) {
    RetiredSlabs retired;
    retire_into(retired, empty);
    return retired;
}

template <class Predicate>
RetiredSlabs Pool::retire_empty_if(bool even_busy, const Predicate& is_chosen) {
    RetiredSlabs retired;
    for (std::size_t index = slabs_.size(); index-- > 0;) {
        Slab& slab = *slabs_[index];
        if (slab.bytes_in_use == 0 && !slab.closed && is_chosen(slab) && (even_busy || !slab.first->is_busy())) {
            retire_into(retired, slab);
        }
    }
    return retired;
}

RetiredSlabs Pool::retire_empty(bool even_busy, std::size_t smaller_than) {
    return retire_empty_if(even_busy, [&](const Slab& slab) { return slab.size < smaller_than; });
}

RetiredSlabs Pool::retire_surplus_images(bool even_busy, std::size_t size) {
    // An idle image serves only its own layout. The bound leaves room for a pipeline that takes turns among several,
    // and keeps those of a size that has gone out of use from piling up.
    const bool is_excessive = counters_.held + size > 4 * std::max(counters_.peak_in_use, size) + 32 * smallest_slab;
    return retire_empty_if(even_busy, [&](const Slab& slab) { return is_excessive && slab.image; });
}

RetiredSlabs Pool::retire_outgrown(bool even_busy, std::size_t size) {
    // The slabs that a growing buffer leaves behind would otherwise pile up.
    const bool is_excessive = counters_.held + size > counters_.peak_in_use + counters_.peak_in_use / 4;
    return is_excessive ? retire_empty(even_busy, size) : RetiredSlabs();
}

void Pool::retire_into(RetiredSlabs& retired, Slab& empty) {
    retired.last_use.add(empty.first->last_use);
    retired.slabs.push_back(std::move(slabs_[empty.index]));
    if (slabs_.back()) {
        slabs_.back()->index = empty.index;
        slabs_[empty.index] = std::move(slabs_.back());
    }
    slabs_.pop_back();
    idle_list(*empty.first).erase(*empty.first);
    recycle(*std::exchange(empty.first, nullptr));
    if (empty.is_spill()) {
        spilled_ -= empty.size;
    } else {
        retired.bytes += empty.size;
        being_freed_ += empty.size;
    }
}

void Pool::note_freed(std::size_t bytes) noexcept {
    being_freed_ -= bytes;
    counters_.held -= bytes;
    changed();
}

void Pool::absorb_next(Block& block) noexcept {
    Block& next = *block.after;
    block.size += next.size;
    block.last_use.add(next.last_use);
    block.after = next.after;
    if (block.after != nullptr) {
        block.after->before = &block;
    }
    recycle(next);
}

Block& Pool::new_block(Slab& slab, std::size_t offset, std::size_t size) {
    Block& block =
        spare_blocks_ != nullptr ? *std::exchange(spare_blocks_, spare_blocks_->after) : blocks_.emplace_back();
    block.slab = &slab;
    block.offset = offset;
    block.size = size;
    block.before = nullptr;
    block.after = nullptr;
    return block;
}

std::size_t Pool::largest_idle_block() const noexcept {
    std::size_t largest = 0;
    for (const Block& block : blocks_) {
        largest = block.idle && is_open(block) && !block.slab->image ? std::max(largest, block.size) : largest;
    }
    return largest;
}

} // namespace clbuf::detail
