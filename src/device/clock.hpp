#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace clbuf::detail {

class Lane;

/// One command: its queue, and its place in that queue's order, counted from 1.
struct Stamp {
    Lane* lane = nullptr;
    std::uint64_t ticket = 0;
};

/// The latest command of some kind on each queue. With one queue it allocates nothing.
class Clock {
public:
    void add(Stamp stamp) {
        if (first_.lane == nullptr || first_.lane == stamp.lane) [[likely]] {
            first_ = {stamp.lane, std::max(first_.ticket, stamp.ticket)};
        } else if (const auto found = std::ranges::find(rest_, stamp.lane, &Stamp::lane); found != rest_.end()) {
            found->ticket = std::max(found->ticket, stamp.ticket);
        } else {
            rest_.push_back(stamp);
        }
    }

    void add(const Clock& other) {
        other.for_each([this](Stamp stamp) { add(stamp); });
    }

    /// Forgets all but this command, which must have been ordered after the others.
    void reset(Stamp stamp = {}) noexcept {
        first_ = stamp;
        rest_.clear();
    }

    bool covers(Stamp stamp) const noexcept {
        bool covered = false;
        for_each([&](Stamp own) { covered = covered || (own.lane == stamp.lane && own.ticket >= stamp.ticket); });
        return covered;
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        if (first_.lane != nullptr) {
            visit(first_);
            std::ranges::for_each(rest_, visit);
        }
    }

private:
    Stamp first_;
    std::vector<Stamp> rest_;
};

/// The commands that a piece of memory has seen. A read waits for `written`, and a write for `used`.
struct Usage {
    Clock written;
    Clock used;
    /// Where the host may have put raw commands that we cannot see, if it holds a native handle.
    Lane* exposed_on = nullptr;
};

} // namespace clbuf::detail
