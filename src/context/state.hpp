#pragma once

#include "base/access.hpp"
#include "context/engine.hpp"

#include <clbuf/queue.hpp>

#include <typeindex>
#include <unordered_map>

namespace clbuf::detail {

/// What a Context and its buffers share.
struct ContextState {
    /// One object of Context::cached().
    struct Cached {
        std::mutex making;
        std::shared_ptr<void> object;
    };

    std::shared_ptr<Engine> engine;
    std::mutex cache_mutex;
    /// It is not ordered, because MinGW 12 orders file-local types among others inconsistently.
    std::unordered_map<std::type_index, Cached> cache;
};

/// What the copies of a Queue share. It counts as one user of its queue.
struct QueueState {
    QueueState(const Engine::Lock& lock, std::shared_ptr<Engine> owner, OrderedQueue& used);
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;
    ~QueueState();

    std::shared_ptr<Engine> engine;
    OrderedQueue& queue;
};

/// The queue of this thread's innermost QueueScope on that engine, or else the engine's first.
OrderedQueue& current_queue(Engine& engine) noexcept;

} // namespace clbuf::detail
