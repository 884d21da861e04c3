// The submitter's byte-level commands.

#include "base/sizes.hpp"
#include "context/submitter.hpp"

#include <cstring>

namespace clbuf::detail {
namespace {

/// Up to here, copying the host's bytes aside is cheaper than waiting for the queue.
constexpr std::size_t small_upload = 16 * kib;

/// Up to here, filling memory that the host can reach takes no longer than waking the device.
constexpr std::size_t small_fill = 256 * kib;

/// From here on, it pays to fill a ragged start and end apart from the rest.
constexpr std::size_t large_fill = 4 * mib;

/// NVIDIA's driver keeps only 32 bits of the offset and size of a fill with single bytes.
constexpr std::size_t fill_reach = 2048 * mib;

std::byte* host_address(Place place) {
    std::byte* const slab = place.block->slab->host;
    return slab != nullptr ? slab + place.block->offset + place.offset : nullptr;
}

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

void Submitter::transfer(const Label& label, Place place, std::byte* host) {
    const bool uploading = label.kind == Label::Kind::upload;
    const Touch touch{place.block, uploading};
    std::byte* const direct = host_address(place);
    const bool at_once = direct != nullptr && is_free_for(touch);
    std::byte* const kept =
        uploading && !at_once && label.bytes <= small_upload ? lane_.keep({host, label.bytes}) : nullptr;
    if (direct != nullptr && kept == nullptr) {
        on_host(label, touch, [&] { std::memcpy(uploading ? direct : host, uploading ? host : direct, label.bytes); });
        return;
    }

    const HostCopy copy{uploading ? HostCopy::Direction::upload : HostCopy::Direction::download,
                        queue(),
                        handle(*place.block),
                        place.offset,
                        host,
                        label.bytes};
    if (kept != nullptr) {
        submit(label, {&touch, 1}, [&](cl_event* event) { return copy.enqueue(0, copy.size, kept, CL_FALSE, event); });
        return;
    }
    const cl::Buffer retained = retained_handle(*place.block);
    Stager* const stager = engine_.stager->suits(host, copy.size) ? &*engine_.stager : nullptr;
    complete(label, touch, [&copy, stager](cl_bool blocking, cl_event* event) {
        const auto staged = stager != nullptr ? stager->run(copy) : std::nullopt;
        return staged ? *staged : copy.enqueue(0, copy.size, copy.host, blocking, event);
    });
}

void Submitter::upload(Place to, const void* host, std::size_t size, std::string_view name) {
    transfer({Label::Kind::upload, name, size}, to, static_cast<std::byte*>(const_cast<void*>(host)));
}

void Submitter::download(Place from, void* host, std::size_t size, std::string_view name) {
    transfer({Label::Kind::download, name, size}, from, static_cast<std::byte*>(host));
}

void Submitter::copy(Place to, Place from, std::size_t size, std::string_view name) {
    cl_mem source = handle(*from.block);
    cl_mem target = handle(*to.block);
    submit({Label::Kind::copy, name, size}, std::array{Touch{from.block, false}, Touch{to.block, true}},
           [&](cl_event* event) {
               return clEnqueueCopyBuffer(queue(), source, target, from.offset, to.offset, size, 0, nullptr, event);
           });
}

void Submitter::fill(Place to, std::size_t size, std::span<const std::byte> pattern, std::string_view name) {
    const Touch touch{to.block, true};
    if (std::byte* const direct = host_address(to); direct != nullptr && size <= small_fill && is_free_for(touch)) {
        on_host({Label::Kind::fill, name, size}, touch, [&] { repeat(pattern, {direct, size}); });
        return;
    }

    constexpr std::size_t widest_pattern = 128;
    pattern = shortest_period(pattern);
    if (std::has_single_bit(pattern.size()) && pattern.size() <= widest_pattern && to.offset % pattern.size() == 0) {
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
            const std::size_t width =
                std::max(pattern.size(), std::size_t{1} << std::countr_zero(at | stop | best_width));
            cl_mem target = base == 0 ? handle(*to.block) : sub_buffer({to.block, base}, to.block->size - base)();
            submit({Label::Kind::fill, name, stop - at}, {&touch, 1}, [&](cl_event* event) {
                return clEnqueueFillBuffer(queue(), target, wide.data(), width, at - base, stop - at, 0, nullptr,
                                           event);
            });
            at = stop;
        }
        return;
    }
    // OpenCL cannot fill with this pattern, so upload a run of it and double that.
    std::vector<std::byte> seed(std::min(size, std::max(pattern.size(), small_upload - small_upload % pattern.size())));
    repeat(pattern, seed);
    upload(to, seed.data(), seed.size(), name);
    for (std::size_t done = seed.size(); done < size; done *= 2) {
        copy(to + done, to, std::min(done, size - done), name);
    }
}

void Submitter::zero(Place to, std::size_t size, std::string_view name) {
    fill(to, size, std::array{std::byte{0}}, name);
}

} // namespace clbuf::detail
