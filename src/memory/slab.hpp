#pragma once

#include "base/opencl.hpp"
#include "device/clock.hpp"

#include <cstddef>
#include <map>
#include <utility>

namespace clbuf::detail {

struct Block;

/// One driver allocation, which a pool cuts into blocks. Commands name its sub-buffers, never the allocation itself.
class Slab {
public:
    Slab(cl::Buffer root, std::size_t size) : root_(std::move(root)), size_(size) {}
    Slab(const Slab&) = delete;
    Slab& operator=(const Slab&) = delete;
    virtual ~Slab() = default;

    std::size_t size() const noexcept { return size_; }
    cl_mem root() const noexcept { return root_(); }

    /// The sub-buffer of these bytes, made on first use. It outlives the next thousand calls, at the least.
    /// `created` counts the new ones.
    const cl::Buffer& sub_buffer(std::size_t offset, std::size_t size, std::size_t& created);

    /// Where the host sees a pinned slab.
    std::byte* host = nullptr;
    /// The block at its start.
    Block* first = nullptr;

private:
    using Cache = std::map<std::pair<std::size_t, std::size_t>, cl::Buffer>;

    cl::Buffer root_;
    std::size_t size_;
    // Two generations bound the cache: what goes unused for a whole one is dropped.
    Cache recent_;
    Cache older_;
};

/// A run of a slab's bytes, either lent out or idle.
struct Block {
    Slab* slab = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
    bool idle = false;
    Usage usage;

    /// The sub-buffer of the whole block, once a command has needed it.
    cl::Buffer handle;
    /// Sub-buffers that the host has been given, by offset and size.
    std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> lent;

    // Its neighbours in the slab, and in its list of idle blocks.
    Block* before = nullptr;
    Block* after = nullptr;
    Block* previous_idle = nullptr;
    Block* next_idle = nullptr;

    bool is_whole_slab() const noexcept { return before == nullptr && after == nullptr; }

    /// Takes back the host's handles. Whatever it has enqueued with them counts as one write.
    void end_exposure() noexcept;
};

} // namespace clbuf::detail
