#pragma once

#include "base/opencl.hpp"
#include "device/clock.hpp"
#include "memory/sub_buffers.hpp"

#include <cstddef>
#include <map>
#include <memory>
#include <utility>

namespace clbuf::detail {

struct Block;

/// One driver allocation, which a pool cuts into blocks. Commands name its sub-buffers, never the allocation itself.
struct Slab {
    Slab(cl::Buffer root, std::size_t bytes, const Device& device)
        : size(bytes), sub_buffers(std::move(root), minds_overlaps(device)) {}
    virtual ~Slab() = default;

    const std::size_t size;
    SubBuffers sub_buffers;
    /// Where the host can read and write it whenever no command is using it, or null.
    std::byte* host = nullptr;
    /// The block at its start.
    Block* first = nullptr;
    /// Owns nothing: weak copies of it tell whether the slab still exists.
    const std::shared_ptr<Slab> self{this, [](Slab*) {}};

    /// Drops cached sub-buffers, to be made again on demand.
    void shed_sub_buffers() noexcept;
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

    /// Waits until no command uses it.
    void await_commands() const noexcept;
};

} // namespace clbuf::detail
