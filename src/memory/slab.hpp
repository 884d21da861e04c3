#pragma once

#include "device/ordering.hpp"
#include "memory/sub_buffers.hpp"

#include <clbuf/image_layout.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <utility>

namespace clbuf::detail {

struct Block;

/// One driver allocation, which a pool cuts into blocks. Commands name its sub-buffers, never the allocation itself.
struct Slab {
    Slab(cl::Buffer root, std::size_t bytes, const Device& device)
        : size(bytes), sub_buffers(std::move(root), device) {}
    virtual ~Slab() = default;

    /// Whether it is ordinary host memory, which holds buffers while the pool replaces their slab.
    bool is_spill() const noexcept { return sub_buffers.root() == nullptr; }

    /// Releases the cached sub-buffers that can safely go. They are made again on demand.
    void evict_sub_buffers() noexcept;

    const std::size_t size;
    SubBuffers sub_buffers;
    /// Set if the allocation is an image. It is then one block with no sub-buffers, and serves only images of this
    /// layout.
    std::optional<ImageLayout> image;
    /// Where the host can read and write it whenever no command is using it, or null.
    std::byte* host = nullptr;
    /// The block at its start. The others follow through Block::after.
    Block* first = nullptr;
    std::size_t bytes_in_use = 0;
    /// Its place in the pool's list of slabs.
    std::size_t index = 0;
    /// Set while its buffers are being moved out. The pool then neither allocates from it nor frees it.
    bool closed = false;
};

/// A buffer's claim on device memory. It stays the same object when the pool moves the buffer to another block.
struct Allocation {
    /// Null while the buffer has no capacity.
    Block* block = nullptr;
    Usage usage;
    /// The sub-buffer of the whole block, once a command has needed it.
    cl::Buffer handle;
    /// The sub-buffers that native() has given to the host, by offset and size.
    std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> exposed;
    /// How many blocking transfers are using the block outside the context's lock.
    std::size_t transfers = 0;

    /// Takes back the host's handles. Whatever it has enqueued with them counts as one write.
    void end_exposure() noexcept;
};

/// A run of a slab's bytes, either in use or idle.
struct Block {
    Slab* slab = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
    bool idle = false;
    /// The buffer that lives in it, if any.
    Allocation* owner = nullptr;
    /// While it has no owner, the commands of earlier owners, which the next one must wait for.
    VectorClock last_use;

    // Its neighbours in the slab, and in its list of idle blocks.
    Block* before = nullptr;
    Block* after = nullptr;
    Block* previous_idle = nullptr;
    Block* next_idle = nullptr;

    bool is_whole_slab() const noexcept { return size == slab->size; }
    /// The latest commands that have used these bytes.
    const VectorClock& commands() const noexcept { return owner != nullptr ? owner->usage.used : last_use; }
    /// Whether a command or a blocking transfer may still be using it.
    bool is_busy() const noexcept;
};

} // namespace clbuf::detail
