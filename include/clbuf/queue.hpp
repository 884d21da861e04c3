#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>

#include <memory>

namespace clbuf {

namespace detail {
struct QueueState;
} // namespace detail

/// An in-order stream of commands. Commands on different queues overlap, unless they touch the same buffer and one
/// of them writes it: then they run in the order in which they were called. Copies share the queue.
class CLBUF_API Queue {
public:
    /// Makes a new queue on this context.
    explicit Queue(const Context& context);

    /// The queue that this thread's calls go to: that of its innermost QueueScope, or else the context's first.
    static Queue current(const Context& context);

    Queue(const Queue&) = default;
    Queue& operator=(const Queue&) = default;

    /// Waits for the work on this queue alone.
    void finish() const;

    /// The OpenCL queue, which is valid until the context is released. The caller must not release it.
    cl_command_queue native() const;

    bool operator==(const Queue& other) const noexcept;

private:
    friend detail::Access;
    friend class QueueScope;

    explicit Queue(std::shared_ptr<detail::QueueState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::QueueState> state_;
};

/// While it lives, this thread's calls on the queue's context go to that queue. Scopes nest.
/// Destroy it on the thread that made it.
class CLBUF_API QueueScope {
public:
    explicit QueueScope(const Queue& queue);

    /// Gives this thread a new queue of its own.
    explicit QueueScope(const Context& context) : QueueScope(Queue(context)) {}

    QueueScope(const QueueScope&) = delete;
    QueueScope& operator=(const QueueScope&) = delete;
    ~QueueScope();

    const Queue& queue() const noexcept { return queue_; }

private:
    friend detail::Access;

    Queue queue_;
    QueueScope* enclosing_;
};

} // namespace clbuf
