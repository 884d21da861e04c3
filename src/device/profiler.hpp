#pragma once

#include "base/opencl.hpp"

#include <clbuf/profile.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

namespace clbuf::detail {

/// What a command is, for errors and profiles.
struct Label {
    using Kind = CommandKind;

    Kind kind;
    std::string_view name; ///< The name of the kernel or of the buffer.
    std::size_t bytes = 0;
    bool names_image = false;
};

/// Collects the times of commands, and the pool's use. Not thread-safe.
class Profiler {
public:
    /// A moment or a duration, in nanoseconds.
    using Time = std::int64_t;

    /// One command, and when it ran.
    struct Span {
        Label label;
        std::size_t queue;
        Time start;
        Time duration;
        bool on_device_clock;
    };

    struct MemorySample {
        Time time;
        std::size_t in_use;
        std::size_t held;
    };

    /// Reads the host's clock, which starts at the first call.
    static Time now() noexcept;

    /// Notes a command whose call began at `called`. With no event, it is taken to have run from then until now.
    void add(const Label& label, std::size_t queue, Time called, cl::Event event);
    void add_memory(std::size_t in_use, std::size_t held) noexcept;

    /// Reads the times of the commands that have ended.
    void collect();
    void clear() noexcept;

    Profile summary() const;
    const std::deque<Span>& spans() const noexcept { return spans_; }
    const std::deque<MemorySample>& memory() const noexcept { return memory_; }
    /// When a command started, on the host's clock.
    Time host_start(const Span& span) const noexcept {
        return span.start + (span.on_device_clock ? *device_to_host_ : 0);
    }

private:
    std::set<std::string, std::less<>> names_;
    std::deque<std::pair<Span, cl::Event>> pending_;
    std::size_t collect_at_ = 0;
    std::deque<Span> spans_;
    std::deque<MemorySample> memory_;
    std::optional<Time> device_to_host_;
};

} // namespace clbuf::detail
