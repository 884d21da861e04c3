#include "memory/pinned_pool.hpp"

#include "base/sizes.hpp"
#include "memory/slab_sources.hpp"

#include <clbuf/error.hpp>

namespace clbuf::detail {

PinnedPool::PinnedPool(cl::Context context, cl::CommandQueue queue, Device device)
    : context_(std::move(context)), queue_(std::move(queue)), device_(std::move(device)),
      pool_({.alignment = device_.base_alignment,
             .budget = unlimited / 2,
             .largest_slab = device_.max_allocation,
             .pooling = true}) {}

std::shared_ptr<std::byte> PinnedPool::take(std::size_t size, std::size_t limit) {
    size = pool_.block_size(size);
    Block* const reused = locked([&] {
        Block* const idle = fits(pool_.counters().in_use, size, limit) ? pool_.find_good(size) : nullptr;
        return idle != nullptr ? &pool_.take(*idle, size) : nullptr;
    });
    if (reused != nullptr) {
        return share(*reused);
    }
    const std::size_t slab_size = locked([&] { return pool_.slab_size_for(size); });
    free(locked([&] {
        return fits(pool_.counters().held, slab_size, limit) ? pool_.retire_outgrown(true, size)
                                                             : pool_.retire_empty(true);
    }));
    try {
        return take_from_new_slab(size, slab_size, limit);
    } catch (const OutOfMemory&) {
        trim();
    }
    return take_from_new_slab(size, size, limit);
}

std::shared_ptr<std::byte> PinnedPool::take_from_new_slab(std::size_t size, std::size_t slab_size, std::size_t limit) {
    if (!locked([&] { return fits(pool_.committed(), slab_size, limit) && pool_.reserve(slab_size); })) {
        return nullptr;
    }
    std::unique_ptr<Slab> slab;
    try {
        slab = make_pinned_slab(context_, queue_, device_, slab_size);
    } catch (...) {
        locked([&] { pool_.cancel(slab_size); });
        throw;
    }
    return share(*locked([&] { return &pool_.take(pool_.add(std::move(slab)), size); }));
}

std::shared_ptr<std::byte> PinnedPool::share(Block& block) {
    return {block.slab->host + block.offset, [owner = shared_from_this(), &block](std::byte*) {
                owner->locked([&] { owner->pool_.give_back(block); });
            }};
}

bool PinnedPool::contains(const void* host, std::size_t size) const {
    const auto holds_them = [&](const auto& slab) {
        return fits(reinterpret_cast<std::uintptr_t>(host) - reinterpret_cast<std::uintptr_t>(slab->host), size,
                    slab->size);
    };
    return locked([&] { return std::ranges::any_of(pool_.slabs(), holds_them); });
}

Pool::Counters PinnedPool::counters() const {
    return locked([this] { return pool_.counters(); });
}

void PinnedPool::trim() {
    free(locked([this] { return pool_.retire_empty(true); }));
}

void PinnedPool::free(RetiredSlabs retired) {
    retired.slabs.clear();
    locked([&] { pool_.note_freed(retired.bytes); });
}

} // namespace clbuf::detail
