#pragma once

#include "memory/pool.hpp"

#include <clbuf/device.hpp>

#include <mutex>

namespace clbuf::detail {

/// Page-locked host memory. Blocks keep the pool alive, so host memory never goes away under its user. Thread-safe.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
public:
    PinnedPool(const cl::Context& context, const cl::CommandQueue& queue, const Device& device);

    /// At least `size` bytes, not 0. Keep a copy of the pointer until every command that uses them has ended.
    /// Throws OutOfMemory.
    std::shared_ptr<std::byte> take(std::size_t size);

    bool contains(const void* host, std::size_t size) const;
    Pool::Counters counters() const;
    void trim();

private:
    mutable std::mutex mutex_;
    Pool pool_;
};

} // namespace clbuf::detail
