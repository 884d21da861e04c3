#include "memory/pinned_pool.hpp"

#include "memory/slab_sources.hpp"

#include <limits>

namespace clbuf::detail {

PinnedPool::PinnedPool(const cl::Context& context, const cl::CommandQueue& queue, const Device& device)
    : pool_({.alignment = device.base_alignment,
             .budget = std::numeric_limits<std::size_t>::max() / 2,
             .largest_slab = device.max_allocation,
             .pooling = true},
            [context, queue, device](std::size_t size) { return make_pinned_slab(context, queue, device, size); }) {}

std::shared_ptr<std::byte> PinnedPool::take(std::size_t size) {
    std::unique_lock lock(mutex_);
    Lease lease = pool_.take(size);
    lock.unlock();
    std::byte* const host = lease->slab->host + lease->offset;
    return {host, [owner = shared_from_this(), block = lease.release()](std::byte*) {
                const std::lock_guard returning(owner->mutex_);
                ReturnToPool{&owner->pool_}(block);
            }};
}

bool PinnedPool::contains(const void* host, std::size_t size) const {
    const std::lock_guard lock(mutex_);
    return pool_.contains(host, size);
}

Pool::Counters PinnedPool::counters() const {
    const std::lock_guard lock(mutex_);
    return pool_.counters();
}

void PinnedPool::trim() {
    const std::lock_guard lock(mutex_);
    pool_.trim();
}

} // namespace clbuf::detail
