// The submitter's transfers and copies.

#include "base/sizes.hpp"
#include "base/unlocked.hpp"
#include "context/submitter.hpp"

#include <cstring>

namespace clbuf::detail {
namespace {

/// Up to here, copying the host's bytes aside is cheaper than waiting for the queue.
constexpr std::size_t small_upload = 16 * kib;

} // namespace

void Submitter::transfer(const Label& label, Place place, std::byte* host) {
    const bool uploading = label.kind == Label::Kind::upload;
    const Touch touch{place.block, uploading};
    std::byte* const direct = place.on_host();
    const bool at_once = direct != nullptr && is_free_for(touch);
    std::byte* const kept =
        uploading && !at_once && label.bytes <= small_upload ? lane_.keep({host, label.bytes}) : nullptr;
    if (direct != nullptr && kept == nullptr) {
        if (!at_once) {
            order({&touch, 1});
            engine_.drain_lane(lane_, lock_);
        }
        on_host(label, [&] {
            const Unlocked unlocked(lock_);
            std::memcpy(uploading ? direct : host, uploading ? host : direct, label.bytes);
        });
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
    Stager* const stager = engine_.stager->suits(copy) ? &*engine_.stager : nullptr;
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

} // namespace clbuf::detail
