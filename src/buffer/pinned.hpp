#pragma once

#include "context/engine.hpp"

#include <clbuf/pinned.hpp>

namespace clbuf::detail {

/// Pinned memory from a context's pool, reusing what ended transfers have left. Throws OutOfMemory.
std::shared_ptr<std::byte> take_pinned(Engine& engine, std::size_t size);

/// The memory of a PinnedBuffer, and the transfers that may still be using it.
struct PinnedState {
    struct Pending {
        cl::Event event;
        const Lane* lane;
        bool writes;
    };

    std::shared_ptr<Engine> engine;
    std::shared_ptr<std::byte> memory;
    ValueType type;

    std::mutex mutex;
    std::vector<Pending> pending;
    std::atomic<bool> in_transfer{false};
};

} // namespace clbuf::detail
