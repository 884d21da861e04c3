#pragma once

#include "memory/pool.hpp"

#include <clbuf/device.hpp>

#include <mutex>

namespace clbuf::detail {

/// Page-locked host memory. Each block keeps the pool alive, so host memory never goes away under its user.
/// Thread-safe. Its lock is never held during a driver call, so blocks may come back under the context's lock.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
public:
    PinnedPool(cl::Context context, cl::CommandQueue queue, Device device);

    /// At least `size` bytes, which must not be 0. Keep a copy of the pointer until every command that uses them has
    /// ended. Returns null if the pool would have to use or hold more than `limit` bytes. Throws OutOfMemory.
    std::shared_ptr<std::byte> take(std::size_t size, std::size_t limit = unlimited);

    /// Whether these bytes lie in pinned memory of this pool.
    bool contains(const void* host, std::size_t size) const;
    Pool::Counters counters() const;
    /// Gives empty slabs back to the driver.
    void trim();

private:
    std::shared_ptr<std::byte> take_from_new_slab(std::size_t size, std::size_t slab_size, std::size_t limit);
    std::shared_ptr<std::byte> share(Block& block);
    void free(RetiredSlabs retired);

    /// Calls `work` under the lock.
    template <class Work>
    std::invoke_result_t<Work> locked(const Work& work) const {
        const std::lock_guard lock(mutex_);
        return work();
    }

    const cl::Context context_;
    const cl::CommandQueue queue_;
    const Device device_;
    mutable std::mutex mutex_;
    Pool pool_;
};

} // namespace clbuf::detail
