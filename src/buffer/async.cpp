// Asynchronous transfers.

#include "buffer/checks.hpp"
#include "buffer/pinned.hpp"

#include <cstring>

namespace clbuf::detail {

struct TransferState {
    std::shared_ptr<Engine> engine;
    cl::Event event;
    std::string description;
};

namespace {

/// Enqueues a whole view's transfer, and has the engine keep `memory` until it ends.
/// `pinned`, if given, orders it against the other transfers on that memory.
Transfer start_transfer(const RawView& view, HostCopy::Direction direction, const std::shared_ptr<std::byte>& memory,
                        PinnedState* pinned) {
    const bool uploading = direction == HostCopy::Direction::upload;
    const Storage& storage = storage_of(view);
    const auto state = make_driver_object<TransferState>();
    state->engine = storage.context->engine;
    state->description = (uploading ? "an upload to " : "a download from ") + storage.title();

    Submitter commands(storage.engine);
    const Place place = uploading ? place_for_writing(view) : place_for_reading(view);
    if (view.empty()) {
        return {};
    }
    storage.engine.drop_ended_holds();
    std::unique_lock<std::mutex> pinned_lock;
    if (pinned != nullptr) {
        pinned_lock = std::unique_lock(pinned->mutex);
        std::erase_if(pinned->pending, [](const auto& earlier) { return status_of(earlier.event) == CL_COMPLETE; });
        for (const auto& earlier : pinned->pending) {
            if (earlier.lane != &commands.lane() && (!uploading || earlier.writes)) {
                hold_until(commands.queue(), earlier.event);
            }
        }
    }

    const HostCopy copy{direction,    commands.queue(), commands.handle(*place.block),
                        place.offset, memory.get(),     view.size_bytes()};
    const Label label{uploading ? Label::Kind::upload : Label::Kind::download, storage.name, copy.size};
    commands.submit(label, std::array{Touch{place.block, uploading}}, [&](cl_event* event) {
        const cl_int status = copy.enqueue(0, copy.size, copy.host, CL_FALSE, &state->event());
        if (status == CL_SUCCESS) {
            storage.engine.hold(state->event, memory);
            if (pinned != nullptr) {
                // Whatever the new transfer follows and stands in for need not be remembered.
                std::erase_if(pinned->pending, [&](const auto& earlier) {
                    return !uploading || (earlier.lane == &commands.lane() && !earlier.writes);
                });
                pinned->pending.push_back({state->event, &commands.lane(), !uploading});
                pinned->in_transfer = true;
            }
            if (event != nullptr) {
                clRetainEvent(*event = state->event());
            }
        }
        return status;
    });
    check(clFlush(commands.queue()), "clFlush");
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

Transfer RawView::upload_copy_async(HostInput source) const {
    require_host_write(*this);
    require_same_count(*this, elements_in(*this, source));
    std::shared_ptr<std::byte> copy;
    if (!empty()) {
        copy = take_pinned(storage_->engine, size_bytes());
        std::memcpy(copy.get(), source.data, size_bytes());
    }
    return start_transfer(*this, HostCopy::Direction::upload, copy, nullptr);
}

bool Transfer::ready() const {
    return !state_ || has_ended(state_->event);
}

void Transfer::wait() const {
    if (state_) {
        check(await(state_->event, state_->engine->wait), state_->description);
    }
}

void Transfer::on_complete(Callback callback) const {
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
