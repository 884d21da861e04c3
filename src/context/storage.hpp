#pragma once

#include "context/state.hpp"

#include <clbuf/raw_buffer.hpp>

#include <atomic>

namespace clbuf::detail {

/// "buffer 'points'", or "an unnamed buffer".
std::string buffer_title(std::string_view name);

/// The memory behind a Buffer and its views, and its entry in the context's list of live buffers.
/// The engine's lock guards whatever changes. Sizes are in bytes.
struct Storage {
    /// A host application's cl_mem, dressed as a block.
    struct Adopted {
        Adopted(cl::Buffer root, std::size_t bytes, const Device& device, cl_mem_flags host_flags)
            : slab(std::move(root), bytes, device), block{.slab = &slab, .size = bytes}, flags(host_flags) {}

        Slab slab;
        Block block;
        cl_mem_flags flags;
    };

    /// Bytes that are mapped or borrowed.
    struct Loaned {
        std::size_t offset;
        std::size_t size;
        bool writable;
        bool mapped;

        bool operator==(const Loaned&) const = default;
    };

    Storage(std::shared_ptr<ContextState> owner, const BufferOptions& options, std::size_t bytes_per_element)
        : context(std::move(owner)), engine(*context->engine), name(options.name), element_bytes(bytes_per_element),
          host_access(options.host_access), home(&current_lane(engine)) {}

    /// Joins the list of live buffers.
    void enlist() noexcept;
    /// Gives the memory back and leaves the list.
    void free_memory() noexcept;

    std::string title() const { return buffer_title(name); }

    const std::shared_ptr<ContextState> context;
    Engine& engine;
    const std::string name;
    const std::size_t element_bytes;
    const HostAccess host_access;
    /// The buffer's own queue.
    Lane* home;

    /// With loans outstanding, the memory itself stays until they end.
    std::atomic<bool> released{false};
    std::size_t size = 0;
    std::size_t capacity = 0;
    /// That of `lease` or of `adopted`; null with no capacity.
    Block* block = nullptr;
    Lease lease;
    std::unique_ptr<Adopted> adopted;
    std::vector<Loaned> loans;

    Storage* older = nullptr;
    Storage* newer = nullptr;
};

} // namespace clbuf::detail
