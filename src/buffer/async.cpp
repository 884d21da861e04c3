// Asynchronous transfers.

#include "buffer/checks.hpp"
#include "buffer/pinned.hpp"
#include "device/interrupt.hpp"

#include <cstring>

namespace clbuf::detail {

struct TransferState {
    std::shared_ptr<Engine> engine;
    cl::Event event;
    std::string description;
};

namespace {

/// Enqueues a whole view's transfer, and has the queue keep `memory` alive until it ends.
/// If that is a PinnedBuffer's, `pinned` orders this transfer against the others on it.
Transfer start_transfer(const RawView& view, HostCopy::Direction direction, const std::shared_ptr<std::byte>& memory,
                        PinnedState* pinned) {
    const bool uploading = direction == HostCopy::Direction::upload;
    Storage& storage = storage_of(view);
    const auto state = make_driver_object<TransferState>();
    state->engine = storage.context->engine;
    state->description = (uploading ? "an upload to " : "a download from ") + storage.title();

    Submitter commands(storage);
    const Place place = checked_place(commands.lock(), view, uploading);
    if (view.empty()) {
        return {};
    }
    const HostCopy copy{direction,    commands.queue().native(), commands.handle(storage)(), place.offset,
                        memory.get(), view.size_bytes()};
    const auto enqueue = [&](cl_event* event) {
        const cl_int status = copy.enqueue(0, copy.size, copy.host, CL_FALSE, event);
        if (status == CL_SUCCESS) {
            commands.queue().keep_alive(memory);
            state->event = cl::Event(*event, true);
            if (pinned != nullptr) {
                pinned->download = uploading ? pinned->download : state->event;
                pinned->in_transfer = true;
            }
        }
        return status;
    };
    std::vector uses{place.use(uploading)};
    if (pinned != nullptr) {
        uses.push_back({&pinned->usage, !uploading});
    }
    commands.submit({uploading ? Label::Kind::upload : Label::Kind::download, storage.name, copy.size}, uses, enqueue,
                    true);
    check(clFlush(copy.queue), "clFlush");
    return Access::make<Transfer>(state);
}

Transfer start_pinned_transfer(const RawView& view, HostCopy::Direction direction, const PinnedMemory& host) {
    PinnedState* const pinned = Access::state(host).get();
    const Storage& storage = storage_of(view);
    if (pinned == nullptr || pinned->engine.get() != &storage.engine) {
        fail("the pinned buffer for a transfer on {} {}", storage.title(),
             pinned == nullptr ? "has been moved from" : "belongs to another context");
    }
    require_same_count(view, elements_in(view, pinned->type, host.size()));
    return start_transfer(view, direction, pinned->memory, pinned);
}

} // namespace
} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

Transfer RawView::upload_async(const PinnedMemory& source) const {
    require_host_write(*this);
    return start_pinned_transfer(*this, HostCopy::Direction::upload, source);
}

Transfer RawView::download_async(PinnedMemory& destination) const {
    require_host_read(*this);
    return start_pinned_transfer(*this, HostCopy::Direction::download, destination);
}

Transfer RawView::upload_async(HostInput source) const {
    require_host_write(*this);
    require_same_count(*this, elements_in(*this, source));
    Engine& engine = checked_place(*this, true).storage->engine;
    // A source that is large beside the pinned limit goes in pieces. They share a queue, so the last ends last.
    const std::size_t piece_size = std::max(engine.pinned_limit / 4, 64 * kib);
    const RawView bytes = as(value_type_of<std::byte>);
    Transfer last;
    for (std::size_t done = 0; done < size_bytes(); done += piece_size) {
        const RawView piece = bytes.view(done, std::min(piece_size, size_bytes() - done));
        const std::shared_ptr<std::byte> copy = take_pinned(engine, piece.count());
        std::memcpy(copy.get(), static_cast<const std::byte*>(source.data) + done, piece.count());
        last = start_transfer(piece, HostCopy::Direction::upload, copy, nullptr);
    }
    return last;
}

bool Transfer::ready() const {
    require_no_fork();
    return !state_ || has_ended(state_->event);
}

void Transfer::wait() const {
    require_no_fork();
    if (state_) {
        check(await_or_interrupt(state_->event, state_->engine->device, state_->engine->wait), state_->description);
    }
}

void Transfer::on_complete(Callback callback) const {
    require_no_fork();
    if (!callback) {
        fail("a completion callback cannot be empty");
    }
    if (!state_) {
        callback(nullptr);
        return;
    }
    state_->engine->callbacks.add(state_->event,
                                  [callback = std::move(callback), what = state_->description](cl_int status) {
                                      std::exception_ptr error;
                                      try {
                                          check(status, what);
                                      } catch (const Error&) {
                                          error = std::current_exception();
                                      }
                                      callback(error);
                                  });
}

} // namespace clbuf
