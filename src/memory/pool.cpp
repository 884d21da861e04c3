#include "memory/pool.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "device/lane.hpp"

#include <limits>

namespace clbuf::detail {
namespace {

constexpr std::size_t smallest_slab = 2 * mib;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

} // namespace

void ReturnToPool::operator()(Block* block) const noexcept {
    pool->give_back(*block);
}

Pool::Pool(Limits limits, SlabSource make_slab) : limits_(limits), make_slab_(std::move(make_slab)) {}

Lease Pool::take(std::size_t size, Lane* lane) {
    if (size > limits_.budget) {
        fail<OutOfMemory>("the memory budget is {}", byte_size(limits_.budget));
    }
    if (size > limits_.largest_slab) {
        fail<OutOfMemory>("the device's largest allocation is {}", byte_size(limits_.largest_slab));
    }
    if (limits_.pooling) {
        const std::size_t aligned = (size + limits_.alignment - 1) & ~(limits_.alignment - 1);
        size = std::min({aligned, limits_.largest_slab, limits_.budget});
    }
    // A new slab and a split need an entry each. With those at hand, nothing below fails half-way.
    while (spare_blocks_ == nullptr || spare_blocks_->after == nullptr) {
        Block& entry = blocks_.emplace_back();
        entry.after = std::exchange(spare_blocks_, &entry);
    }

    Block* block = find_idle(size, lane);
    if (block == nullptr) {
        block = &grow(size, lane);
    }
    idle_.erase(*block);
    split(*block, size);
    block->usage.written = block->usage.used;
    counters_.in_use += block->size;
    counters_.peak_in_use = std::max(counters_.peak_in_use, counters_.in_use);
    changed();
    return {block, {this}};
}

Block* Pool::find_idle(std::size_t size, Lane* lane) const {
    // Memory is spent on keeping queues apart only up to a point.
    const bool avoid_busy = lane != nullptr && counters_.held < 2 * counters_.peak_in_use + 8 * smallest_slab;
    return idle_.find(size, 8, [&](const Block& block) {
        // A small buffer in a huge idle slab would keep all of it from going back to the driver.
        const bool wasteful = block.is_whole_slab() && block.size / 16 > size && block.size > slab_size_for(size);
        return !wasteful && (!avoid_busy || all_ended(block.usage.used, lane));
    });
}

/// An idle block of at least `size`, from a new slab if possible.
Block& Pool::grow(std::size_t size, const Lane* lane) {
    // The slabs that a growing buffer leaves behind would otherwise pile up.
    if (counters_.held + size > counters_.peak_in_use + counters_.peak_in_use / 4) {
        free_idle_slabs(size, lane != nullptr);
    }
    try {
        return add_slab(slab_size_for(size));
    } catch (const OutOfMemory&) {
        const auto in_partly_used_slab = [](const Block& block) { return !block.is_whole_slab(); };
        if (Block* block = idle_.find(size, unlimited, in_partly_used_slab)) {
            return *block;
        }
    }
    trim();
    return add_slab(size);
}

/// Slabs grow with the pool, which keeps them few, but stay small beside a budget, which a stray block would waste.
std::size_t Pool::slab_size_for(std::size_t size) const noexcept {
    const std::size_t usual =
        std::min({std::max(counters_.in_use / 64, smallest_slab), limits_.budget / 16, limits_.largest_slab});
    return limits_.pooling ? std::max(size, usual & ~(limits_.alignment - 1)) : size;
}

Block& Pool::add_slab(std::size_t size) {
    if (!fits(counters_.held, size, limits_.budget)) {
        fail<OutOfMemory>("the memory budget is {}, of which {} is in use and {} held", byte_size(limits_.budget),
                          byte_size(counters_.in_use), byte_size(counters_.held));
    }
    Slab& slab = *slabs_.emplace_back(make_slab_(size));
    ++counters_.slabs_made;
    counters_.held += size;
    counters_.peak_held = std::max(counters_.peak_held, counters_.held);

    Block& block = new_block();
    block.slab = &slab;
    block.offset = 0;
    block.size = size;
    block.usage.used.reset();
    slab.first = &block;
    idle_.insert(block);
    return block;
}

void Pool::trim() noexcept {
    free_idle_slabs(unlimited, false);
}

void Pool::free_idle_slabs(std::size_t smaller_than, bool spare_busy) noexcept {
    for (std::size_t index = slabs_.size(); index-- > 0;) {
        Block& block = *slabs_[index]->first;
        if (block.idle && block.is_whole_slab() && block.size < smaller_than &&
            (!spare_busy || all_ended(block.usage.used))) {
            idle_.erase(block);
            free_slab(block);
        }
    }
}

void Pool::free_slab(Block& whole) noexcept {
    whole.await_commands();
    counters_.held -= whole.size;
    changed();
    std::erase_if(slabs_, [&](const auto& slab) { return slab.get() == whole.slab; });
    whole.after = std::exchange(spare_blocks_, &whole);
}

/// Leaves `block` with `size` bytes, and makes the rest idle.
void Pool::split(Block& block, std::size_t size) noexcept {
    if (block.size - size < limits_.alignment) {
        return;
    }
    Block& rest = new_block();
    rest.slab = block.slab;
    rest.offset = block.offset + size;
    rest.size = block.size - size;
    rest.usage.used = block.usage.used;
    rest.before = &block;
    rest.after = std::exchange(block.after, &rest);
    if (rest.after != nullptr) {
        rest.after->before = &rest;
    }
    block.size = size;
    idle_.insert(rest);
}

void Pool::absorb_next(Block& block) noexcept {
    Block& next = *block.after;
    block.size += next.size;
    block.usage.used.add(next.usage.used);
    block.after = next.after;
    if (block.after != nullptr) {
        block.after->before = &block;
    }
    next.after = std::exchange(spare_blocks_, &next);
}

void Pool::give_back(Block& block) noexcept {
    counters_.in_use -= block.size;
    changed();
    block.end_exposure();
    block.handle = cl::Buffer();
    if (!limits_.pooling) {
        free_slab(block);
        return;
    }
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
    idle_.insert(*joined);
}

Block& Pool::new_block() noexcept {
    Block& block = *std::exchange(spare_blocks_, spare_blocks_->after);
    block.before = nullptr;
    block.after = nullptr;
    return block;
}

std::size_t Pool::largest_idle_block() const noexcept {
    std::size_t largest = 0;
    for (const Block& block : blocks_) {
        largest = block.idle ? std::max(largest, block.size) : largest;
    }
    return largest;
}

bool Pool::contains(const void* host, std::size_t size) const noexcept {
    return std::ranges::any_of(slabs_, [&](const auto& slab) {
        return fits(reinterpret_cast<std::uintptr_t>(host) - reinterpret_cast<std::uintptr_t>(slab->host), size,
                    slab->size);
    });
}

} // namespace clbuf::detail
