#include "device/profiler.hpp"

#include "base/text.hpp"
#include "device/events.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>
#include <ostream>

namespace clbuf::detail {
namespace {

std::optional<Profiler::Time> time_of(const cl::Event& event, cl_profiling_info moment) {
    cl_ulong time = 0;
    return event.getProfilingInfo(moment, &time) == CL_SUCCESS ? std::optional<Profiler::Time>(time) : std::nullopt;
}

} // namespace

Profiler::Time Profiler::now() noexcept {
    static const auto origin = std::chrono::steady_clock::now();
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - origin).count();
}

void Profiler::add(const Label& label, std::size_t queue, Time called, cl::Event event) {
    Span span{{label.kind, *names_.emplace(label.name).first, label.bytes}, queue, called, 0, false};
    if (event() == nullptr) {
        span.duration = now() - called;
        spans_.push_back(span);
        return;
    }
    pending_.emplace_back(span, std::move(event));
    if (pending_.size() > collect_at_) {
        collect();
        collect_at_ = 2 * pending_.size() + 64; // doubling keeps a long backlog linear
    }
}

void Profiler::add_memory(std::size_t in_use, std::size_t held) noexcept {
    memory_.push_back({now(), in_use, held});
}

void Profiler::collect() {
    std::erase_if(pending_, [this](const std::pair<Span, cl::Event>& entry) {
        auto [span, event] = entry;
        if (!has_ended(event)) {
            return false;
        }
        const auto queued = time_of(event, CL_PROFILING_COMMAND_QUEUED);
        const auto start = time_of(event, CL_PROFILING_COMMAND_START);
        const auto end = time_of(event, CL_PROFILING_COMMAND_END);
        if (queued && start && end) {
            // A command is queued just after its call begins, so the largest difference is the truest.
            device_to_host_ = std::max(device_to_host_.value_or(span.start - *queued), span.start - *queued);
            span = {span.label, span.queue, *start, *end - *start, true};
        }
        spans_.push_back(span);
        return true;
    });
}

void Profiler::clear() noexcept {
    *this = Profiler();
}

Profile Profiler::summary() const {
    struct Tally {
        std::size_t bytes = 0;
        std::vector<double> times_ms;
    };
    std::map<std::pair<CommandKind, std::string_view>, Tally> tallies;
    for (const Span& span : spans_) {
        Tally& tally = tallies[{span.label.kind, span.label.name}];
        tally.bytes += span.label.bytes;
        tally.times_ms.push_back(static_cast<double>(span.duration) / 1e6);
    }
    Profile profile;
    for (auto& [key, tally] : tallies) {
        auto& times = tally.times_ms;
        std::ranges::sort(times);
        profile.entries.push_back({key.first, std::string(key.second), times.size(), tally.bytes,
                                   std::reduce(times.begin(), times.end()),
                                   std::midpoint(times[(times.size() - 1) / 2], times[times.size() / 2])});
    }
    std::ranges::stable_sort(profile.entries, std::greater(), &ProfileEntry::total_ms);
    return profile;
}

} // namespace clbuf::detail

namespace clbuf {

std::string_view to_string(CommandKind kind) {
    return std::array{"kernel", "upload", "download", "copy", "fill", "map"}.at(static_cast<std::size_t>(kind));
}

std::ostream& operator<<(std::ostream& stream, const Profile& profile) {
    stream << "  total ms   median ms     count        moved  what\n";
    for (const ProfileEntry& entry : profile.entries) {
        stream << fmt::format("{:10.3f}  {:10.4f}  {:8}  {:>11}  {} {}\n", entry.total_ms, entry.median_ms, entry.count,
                              entry.bytes > 0 ? detail::byte_size(entry.bytes) : "", to_string(entry.kind), entry.name);
    }
    return stream;
}

} // namespace clbuf
