#include "context/state.hpp"

namespace clbuf::detail {
namespace {

thread_local QueueScope* innermost_scope = nullptr;

} // namespace

QueueState::QueueState(std::shared_ptr<Engine> owner, Lane& used) : engine(std::move(owner)), lane(used) {
    engine->lanes.add_user(lane);
}

QueueState::~QueueState() {
    const std::lock_guard lock(engine->mutex);
    engine->lanes.remove_user(lane);
}

Lane& current_lane(Engine& engine) noexcept {
    for (const QueueScope* scope = innermost_scope; scope != nullptr; scope = Access::outer(*scope)) {
        if (const QueueState& queue = *Access::state(scope->queue()); queue.engine.get() == &engine) {
            return queue.lane;
        }
    }
    return engine.lanes.first();
}

} // namespace clbuf::detail

namespace clbuf {

Queue::Queue(const Context& context) {
    const auto& engine = detail::Access::state(context)->engine;
    const auto lock = engine->enter();
    state_ = std::make_shared<detail::QueueState>(engine, engine->lanes.spare());
}

Queue Queue::current(const Context& context) {
    const auto& engine = detail::Access::state(context)->engine;
    const auto lock = engine->enter();
    return Queue(std::make_shared<detail::QueueState>(engine, detail::current_lane(*engine)));
}

void Queue::finish() const {
    auto lock = state_->engine->enter();
    state_->engine->drain_lane(state_->lane, lock);
}

cl_command_queue Queue::native() const {
    const auto lock = state_->engine->enter();
    return state_->lane.native();
}

bool Queue::operator==(const Queue& other) const noexcept {
    return &state_->lane == &other.state_->lane;
}

QueueScope::QueueScope(const Queue& queue) : queue_(queue), outer_(std::exchange(detail::innermost_scope, this)) {}

QueueScope::~QueueScope() {
    // Scopes that are members or optionals need not end in the order they began.
    for (QueueScope** link = &detail::innermost_scope; *link != nullptr; link = &(*link)->outer_) {
        if (*link == this) {
            *link = outer_;
            return;
        }
    }
}

} // namespace clbuf
