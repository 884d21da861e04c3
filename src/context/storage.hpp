#pragma once

#include "context/state.hpp"

#include <clbuf/raw_buffer.hpp>

#include <atomic>

namespace clbuf::detail {

/// Such as "buffer 'points'", or "an unnamed image".
std::string buffer_title(std::string_view name, bool is_image = false);

/// The memory behind a Buffer and its views, an Image or one call's scratch, and its entry in the context's list of
/// live buffers. The engine's lock guards whatever changes. Sizes are in bytes.
struct Storage : Allocation {
    /// A host application's cl_mem, presented as a slab of one block that belongs to no pool.
    struct Adopted {
        Adopted(cl::Buffer host_memory, const Device& device);

        cl::Buffer memory;
        cl_mem_flags flags;
        Slab slab;
        Block block;
    };

    /// Bytes that are mapped or borrowed.
    struct Loaned {
        std::size_t offset;
        std::size_t size;
        bool writable;
        bool mapped;

        bool operator==(const Loaned&) const = default;
    };

    /// It has no memory, and is not in the list, until it has been given to allocate().
    Storage(std::shared_ptr<ContextState> owner, const BufferOptions& options, std::size_t bytes_per_element = 1)
        : context(std::move(owner)), engine(*context->engine), name(options.name), element_bytes(bytes_per_element),
          host_access(options.host_access), home(&current_queue(engine)) {}
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage() { release(); }

    /// Joins the list of live buffers as the owner of a block, or of none.
    void attach(const Engine::Lock& lock, Block* memory) noexcept;
    /// Leaves the list for good, and returns the block that it had.
    Block* detach(const Engine::Lock& lock) noexcept;
    /// Gives the memory back, unless it is on loan: then the last loan calls this again. Call it without the lock.
    void release() noexcept;

    /// Exchanges memory and capacity with another storage. Needs the lock.
    void swap_memory(Storage& other) noexcept;

    /// Why the pool may not move it, such as "mapped", or nothing. Needs the lock.
    std::string_view fixed_because() const noexcept;

    std::string title() const { return buffer_title(name, image != nullptr); }
    Label label(Label::Kind kind, std::size_t bytes) const noexcept { return {kind, name, bytes, image != nullptr}; }

    const std::shared_ptr<ContextState> context;
    Engine& engine;
    const std::string name;
    const std::size_t element_bytes;
    const HostAccess host_access;
    /// The buffer's own queue, on which raw commands on its native handle are ordered.
    OrderedQueue* home;

    std::size_t size = 0;
    std::size_t capacity = 0;
    bool resizable = true;
    std::unique_ptr<Adopted> adopted;
    /// Null for a buffer. An image has a slab to itself, and never moves.
    std::unique_ptr<const ImageLayout> image;
    std::vector<Loaned> loans;
    /// Takes over the block when this storage is done with it, because a LastingMapping still points there.
    std::weak_ptr<Storage> heir;
    /// Set while the pool is moving it to another block. Calls on it wait until that is over.
    bool moving = false;
    /// Once this is set, using it is an error. It can be read without the lock.
    std::atomic<bool> released{false};

    // Its place in the list of live buffers.
    std::atomic<bool> attached{false};
    Storage* older = nullptr;
    Storage* newer = nullptr;
};

/// Releases the storage, if there is one. Once the driver is gone, that only keeps it from ever being destroyed.
void release_or_abandon(const std::shared_ptr<Storage>& storage) noexcept;

/// A byte in a buffer. Unlike an address, it stays right when the pool moves the buffer.
struct Place {
    Storage* storage = nullptr;
    std::size_t offset = 0;

    Place operator+(std::size_t bytes) const noexcept { return {storage, offset + bytes}; }

    Use use(bool writes) const noexcept { return {&storage->usage, writes}; }

    /// Its present address if the host can reach that, or else null. Needs the lock.
    std::byte* on_host() const noexcept {
        const Block& block = *storage->block;
        return block.slab->host != nullptr ? block.slab->host + block.offset + offset : nullptr;
    }
};

} // namespace clbuf::detail
