// The submitter's byte-level commands.

#include "base/sizes.hpp"
#include "context/submitter.hpp"

#include <cstring>

namespace clbuf::detail {
namespace {

/// Up to here, copying the host's bytes aside is cheaper than waiting for the queue.
constexpr std::size_t small_upload = 16 * kib;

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
    for (std::size_t at = 0; at < into.size(); at += pattern.size()) {
        std::memcpy(&into[at], pattern.data(), pattern.size());
    }
}

} // namespace

void Submitter::transfer(const Label& label, Block& block, const HostCopy& copy) {
    Stager* const stager = engine_.stager->suits(copy.host, copy.size) ? &*engine_.stager : nullptr;
    complete(label, {&block, label.kind == Label::Kind::upload}, [&copy, stager](cl_bool blocking, cl_event* event) {
        const auto staged = stager != nullptr ? stager->run(copy) : std::nullopt;
        return staged ? *staged : copy.enqueue(0, copy.size, copy.host, blocking, event);
    });
}

void Submitter::upload(Place to, const void* host, std::size_t size, std::string_view name) {
    const Label label{Label::Kind::upload, name, size};
    const auto* const bytes = static_cast<const std::byte*>(host);
    const HostCopy copy{HostCopy::Direction::upload,   queue(), handle(*to.block), to.offset,
                        const_cast<std::byte*>(bytes), size};
    if (std::byte* const kept = size <= small_upload ? lane_.keep({bytes, size}) : nullptr) {
        submit(label, std::array{Touch{to.block, true}},
               [&](cl_event* event) { return copy.enqueue(0, size, kept, CL_FALSE, event); });
    } else {
        transfer(label, *to.block, copy);
    }
}

void Submitter::download(Place from, void* host, std::size_t size, std::string_view name) {
    transfer({Label::Kind::download, name, size}, *from.block,
             {HostCopy::Direction::download, queue(), handle(*from.block), from.offset, static_cast<std::byte*>(host),
              size});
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
    constexpr std::size_t widest_pattern = 128;
    pattern = shortest_period(pattern);
    if (std::has_single_bit(pattern.size()) && pattern.size() <= widest_pattern && to.offset % pattern.size() == 0) {
        // Drivers are fastest with whole words.
        alignas(widest_pattern) std::array<std::byte, widest_pattern> wide; // NOLINT: filled as far as it is read
        const std::size_t width = std::max(pattern.size(), (to.offset | size) % 4 == 0 ? std::size_t{4} : 1);
        repeat(pattern, std::span(wide).first(width));
        cl_mem target = handle(*to.block);
        submit({Label::Kind::fill, name, size}, std::array{Touch{to.block, true}}, [&](cl_event* event) {
            return clEnqueueFillBuffer(queue(), target, wide.data(), width, to.offset, size, 0, nullptr, event);
        });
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
