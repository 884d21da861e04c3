#include "context/state.hpp"

namespace clbuf::detail {
namespace {

thread_local QueueScope* innermost_scope = nullptr;

} // namespace

QueueState::QueueState(const Engine::Lock& lock, std::shared_ptr<Engine> owner, OrderedQueue& used)
    : engine(std::move(owner)), queue(used) {
    lock->queues.add_user(queue);
}

QueueState::~QueueState() {
    if (!driver_is_gone()) {
        Engine::Lock(*engine, std::nothrow)->queues.remove_user(queue);
    }
}

OrderedQueue& current_queue(Engine& engine) noexcept {
    for (const QueueScope* scope = innermost_scope; scope != nullptr; scope = Access::enclosing(*scope)) {
        if (const QueueState& state = *Access::state(scope->queue()); state.engine.get() == &engine) {
            return state.queue;
        }
    }
    return engine.first_queue();
}

} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

Queue::Queue(const Context& context) {
    const auto& engine = Access::state(context)->engine;
    const Engine::Lock lock(*engine);
    state_ = std::make_shared<QueueState>(lock, engine, lock->queues.spare());
}

Queue Queue::current(const Context& context) {
    const auto& engine = Access::state(context)->engine;
    return Queue(std::make_shared<QueueState>(Engine::Lock(*engine), engine, current_queue(*engine)));
}

void Queue::finish() const {
    state_->engine->drain(state_->queue);
}

cl_command_queue Queue::native() const {
    state_->engine->require_usable();
    return state_->queue.native();
}

bool Queue::operator==(const Queue& other) const noexcept {
    return &state_->queue == &other.state_->queue;
}

QueueScope::QueueScope(const Queue& queue) : queue_(queue), enclosing_(std::exchange(innermost_scope, this)) {}

QueueScope::~QueueScope() {
    // Scopes that are members or optionals need not end in the order they began.
    for (QueueScope** link = &innermost_scope; *link != nullptr; link = &(*link)->enclosing_) {
        if (*link == this) {
            *link = enclosing_;
            return;
        }
    }
}

} // namespace clbuf
