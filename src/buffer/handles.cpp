// Lending a buffer's native handle to the host.

#include "buffer/loan.hpp"

namespace clbuf::detail {
namespace {

class RawBorrow final : public Loan {
public:
    RawBorrow(const RawView& view, cl::CommandQueue queue, cl::Buffer memory)
        : Loan(view, false), queue_(std::move(queue)), memory_(std::move(memory)) {}

    void begin(Submitter& commands) {
        commands.order(std::array{use()});
        if (queue_() != commands.queue().native()) {
            hold_until(queue_(), mark(commands.queue().native()));
        }
    }

    void end() override {
        if (context_released()) {
            return;
        }
        Submitter commands(storage_->engine);
        if (queue_() != commands.queue().native()) {
            hold_until(commands.queue().native(), mark(queue_()));
        }
        commands.order(std::array{use()});
        commands.record(std::array{use()});
    }

private:
    cl::CommandQueue queue_;
    cl::Buffer memory_;
};

/// Takes the lock for giving the host a view's sub-buffer, after an eviction if that handle would trap many others.
Submitter prepare_to_lend(const RawView& view) {
    Storage& storage = storage_of(view);
    if (const Engine::Lock lock(storage.engine); storage.block != nullptr) {
        storage.block->slab->sub_buffers.review_before_lending(
            current_queue(storage.engine), storage.block->offset + Access::offset_bytes(view), view.size_bytes());
    }
    return Submitter(storage);
}

/// OpenCL lets sub-buffers be used at the same time as long as they do not overlap.
void require_free_to_borrow(const RawView& view) {
    const Storage& storage = storage_of(view);
    const std::size_t start = Access::offset_bytes(view);
    for (const Storage::Loaned& loan : storage.loans) {
        if (loan.mapped) {
            fail("cannot borrow {} while it is mapped", storage.title());
        }
        if (std::max(start, loan.offset) < std::min(start + view.size_bytes(), loan.offset + loan.size)) {
            fail("cannot borrow bytes {} to {} of {} while bytes {} to {} are borrowed", start,
                 start + view.size_bytes(), storage.title(), loan.offset, loan.offset + loan.size);
        }
    }
}

/// The sub-buffer of exactly a view's bytes, or null for an empty view.
cl::Buffer exact_handle(Submitter& commands, const RawView& view) {
    Storage& storage = storage_of(view);
    require_fit(view);
    const Place place{&storage, Access::offset_bytes(view)};
    if (view.empty()) {
        return {};
    }
    if (!view.is_aligned()) {
        fail("a view at byte {} of {} has no native handle: a sub-buffer must start at a multiple of {} bytes",
             place.offset, storage.title(), storage.engine.device.base_alignment);
    }
    const auto exposed = storage.exposed.find({place.offset, view.size_bytes()});
    return exposed != storage.exposed.end() ? exposed->second : commands.sub_buffer(place, view.size_bytes());
}

} // namespace
} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

cl_mem RawView::native() const {
    Submitter commands = prepare_to_lend(*this);
    require_no_loans(storage_of(*this), "take the native handle of");
    const cl::Buffer handle = exact_handle(commands, *this);
    if (handle() != nullptr) {
        storage_->exposed.try_emplace({offset_bytes_, size_bytes()}, handle);
        storage_->home->order_after(storage_->usage.used);
        storage_->usage.exposed_on = storage_->home;
    }
    return handle();
}

Borrow RawView::borrow(cl_command_queue queue) const {
    // A loan's destructor takes the lock, so the loan must outlive the submitter.
    std::unique_ptr<RawBorrow> loan;
    Submitter commands = prepare_to_lend(*this);
    cl::CommandQueue raw_queue =
        queue != nullptr ? retain_host_queue(queue, commands.lock()->context()) : commands.queue().handle();
    require_free_to_borrow(*this);
    cl::Buffer handle = exact_handle(commands, *this);
    Borrow borrowed;
    borrowed.queue_ = raw_queue();
    borrowed.memory_ = handle();
    if (!empty()) {
        loan = std::make_unique<RawBorrow>(*this, std::move(raw_queue), std::move(handle));
        loan->begin(commands);
        borrowed.loan_.reset(loan.release());
    }
    return borrowed;
}

} // namespace clbuf
