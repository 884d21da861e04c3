#pragma once

#include "context/engine.hpp"

#include <clbuf/pinned.hpp>

namespace clbuf::detail {

/// Pinned memory from a context's pool. At the context's pinned limit, it waits for transfers in flight to give some
/// back, so call it without the lock. Throws OutOfMemory.
std::shared_ptr<std::byte> take_pinned(Engine& engine, std::size_t size);

/// The memory of a PinnedBuffer, and the transfers that have used it.
struct PinnedState {
    PinnedState(std::shared_ptr<Engine> owner, ValueType item, std::size_t bytes);
    PinnedState(const PinnedState&) = delete;
    PinnedState& operator=(const PinnedState&) = delete;
    ~PinnedState();

    const std::shared_ptr<Engine> engine;
    const ValueType type;
    const std::size_t size;
    std::shared_ptr<std::byte> memory;
    /// Lets the host's accesses skip the lock while no transfer is pending.
    std::atomic<bool> in_transfer{false};

    // The engine's lock guards these.
    Usage usage;
    /// The latest download into it, until the host has been told how that ended.
    cl::Event download;
};

} // namespace clbuf::detail
