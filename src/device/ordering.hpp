#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace clbuf::detail {

class OrderedQueue;

/// Names one command by its queue and its place in that queue, counted from 1.
struct CommandId {
    OrderedQueue* queue = nullptr;
    std::uint64_t number = 0;
};

/// A set of commands. Queues run in order, so it keeps only the latest on each. With one queue it allocates nothing.
class VectorClock {
public:
    VectorClock() = default;
    explicit VectorClock(CommandId only) : first_(only) {}

    void add(CommandId command) {
        if (first_.queue == nullptr || first_.queue == command.queue) [[likely]] {
            first_ = {command.queue, std::max(first_.number, command.number)};
        } else if (const auto found = std::ranges::find(rest_, command.queue, &CommandId::queue);
                   found != rest_.end()) {
            found->number = std::max(found->number, command.number);
        } else {
            rest_.push_back(command);
        }
    }

    void add(const VectorClock& other) {
        other.for_each([this](CommandId command) { add(command); });
    }

    /// Forgets all but this command, which must have been ordered after the others.
    void reset(CommandId command = {}) noexcept {
        first_ = command;
        rest_.clear();
    }

    /// Whether it holds this command, or a later one on the same queue.
    bool covers(CommandId command) const noexcept {
        bool covered = false;
        for_each([&](CommandId own) { covered |= own.queue == command.queue && own.number >= command.number; });
        return covered;
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        if (first_.queue != nullptr) {
            visit(first_);
            std::ranges::for_each(rest_, visit);
        }
    }

private:
    CommandId first_;
    std::vector<CommandId> rest_;
};

/// The ordering record of one resource, such as a buffer or pinned memory: the commands that have used it.
struct Usage {
    VectorClock written;
    /// Both the reads and the writes.
    VectorClock used;
    /// While the host holds a native handle to the resource, the queue on which it may put commands that we cannot see.
    OrderedQueue* exposed_on = nullptr;

    /// The commands that must end before a new read, or a new write, may begin.
    const VectorClock& conflicts(bool writing) const noexcept { return writing ? used : written; }
};

/// Says that a command reads a resource, or writes it.
struct Use {
    Usage* usage;
    bool writes;
};

} // namespace clbuf::detail
