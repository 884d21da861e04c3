// The submitter's fills.

#include "base/sizes.hpp"
#include "context/submitter.hpp"

#include <cstring>

namespace clbuf::detail {
namespace {

constexpr std::size_t widest_pattern = 128;
constexpr std::size_t seed_size = 16 * kib;

/// Up to here, filling memory that the host can reach takes no longer than waking the device.
constexpr std::size_t small_fill = 256 * kib;

/// From here on, it pays to fill a ragged start and end apart from the rest.
constexpr std::size_t large_fill = 4 * mib;

/// NVIDIA's driver keeps only 32 bits of the offset and size of a fill with single bytes.
constexpr std::size_t fill_reach = 2048 * mib;

/// The shortest prefix, a power of two long, whose repetition gives the pattern; or else the pattern.
std::span<const std::byte> shortest_period(std::span<const std::byte> pattern) {
    for (std::size_t period = 1; period < pattern.size() && pattern.size() % period == 0; period *= 2) {
        if (std::memcmp(pattern.data(), pattern.data() + period, pattern.size() - period) == 0) {
            return pattern.first(period);
        }
    }
    return pattern;
}

void repeat(std::span<const std::byte> pattern, std::span<std::byte> into) {
    std::memcpy(into.data(), pattern.data(), pattern.size());
    for (std::size_t done = pattern.size(); done < into.size(); done *= 2) {
        std::memcpy(&into[done], into.data(), std::min(done, into.size() - done));
    }
}

} // namespace

void Submitter::fill(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name) {
    if (to.on_host() != nullptr && size <= small_fill && is_free_for(to.use(true))) {
        const Profiler::Time called = lock_->profiler ? Profiler::now() : 0;
        repeat(pattern, {to.on_host(), size});
        if (lock_->profiler) {
            lock_->profiler->add({Label::Kind::fill, name, size}, queue_.index(), called, {});
        }
        return;
    }
    pattern = shortest_period(pattern);
    if (std::has_single_bit(pattern.size()) && pattern.size() <= widest_pattern && to.offset % pattern.size() == 0) {
        fill_by_driver(to, size, pattern, name);
    } else {
        fill_by_doubling(to, size, pattern, name);
    }
}

void Submitter::fill_by_driver(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name) {
    // Drivers store one pattern at a time. These widths are the fastest on PoCL and on NVIDIA's.
    const std::size_t best_width = engine_.device.type == DeviceType::cpu ? widest_pattern : 16;
    alignas(widest_pattern) std::array<std::byte, widest_pattern> wide; // NOLINT: filled on the next line
    repeat(pattern, wide);
    for (std::size_t at = to.offset, end = at + size; at < end;) {
        const std::size_t base = at - at % fill_reach;
        std::size_t stop = std::min(end, base + fill_reach);
        if (stop - at > large_fill) {
            stop = at % best_width != 0 ? round_up(at, best_width) : stop - stop % best_width;
        }
        const std::size_t width = std::max(pattern.size(), std::size_t{1} << std::countr_zero(at | stop | best_width));
        cl_mem target =
            (base == 0 ? handle(*to.storage) : sub_buffer({to.storage, base}, to.storage->capacity - base))();
        submit({Label::Kind::fill, name, stop - at}, std::array{to.use(true)}, [&](cl_event* event) {
            return clEnqueueFillBuffer(queue_.native(), target, wide.data(), width, at - base, stop - at, 0, nullptr,
                                       event);
        });
        at = stop;
    }
}

/// Handles a pattern that OpenCL cannot fill with, by uploading a run of it and doubling that.
void Submitter::fill_by_doubling(Place to, std::size_t size, std::span<const std::byte> pattern,
                                 std::string_view name) {
    std::vector<std::byte> seed(std::min(size, std::max(pattern.size(), seed_size - seed_size % pattern.size())));
    repeat(pattern, seed);
    upload_copy(to, seed, name);
    for (std::size_t done = seed.size(); done < size; done *= 2) {
        copy(to + done, to, std::min(done, size - done), name);
    }
}

} // namespace clbuf::detail
