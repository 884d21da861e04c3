// Lending a buffer's native handle to the host.

#include "buffer/loan.hpp"

namespace clbuf::detail {
namespace {

class RawBorrow final : public Loan {
public:
    RawBorrow(const RawView& view, cl::CommandQueue queue, cl::Buffer memory)
        : Loan(view, false), queue_(std::move(queue)), memory_(std::move(memory)) {}

    void begin(Submitter& commands) {
        commands.order(std::array{touch()});
        if (queue_() != commands.queue()) {
            hold_until(queue_(), mark(commands.queue()));
        }
    }

    void end() override {
        if (context_released()) {
            return;
        }
        Submitter commands(storage_->engine);
        if (queue_() != commands.queue()) {
            hold_until(commands.queue(), mark(queue_()));
        }
        commands.order(std::array{touch()});
        commands.record(std::array{touch()});
    }

private:
    cl::CommandQueue queue_;
    cl::Buffer memory_;
};

/// The sub-buffer of exactly a view's bytes; null for an empty one.
cl::Buffer exact_handle(Submitter& commands, const RawView& view) {
    const Storage& storage = storage_of(view);
    require_no_loans(storage, "take the native handle of");
    const Place place = place_for_reading(view);
    if (view.empty()) {
        return {};
    }
    if (!view.is_aligned()) {
        fail("a view at byte {} of {} has no native handle: a sub-buffer must start at a multiple of {} bytes",
             place.offset, storage.title(), storage.engine.device.base_alignment);
    }
    const auto lent = place.block->lent.find({place.offset, view.size_bytes()});
    return lent != place.block->lent.end() ? lent->second : commands.sub_buffer(place, view.size_bytes());
}

} // namespace
} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

cl_mem RawView::native() const {
    Storage& storage = storage_of(*this);
    Submitter commands(storage.engine);
    if (storage.block != nullptr && !storage.block->lent.contains({offset_bytes_, size_bytes()})) {
        storage.engine.sub_buffers.tidy_before_lending(*storage.block->slab);
    }
    const cl::Buffer handle = exact_handle(commands, *this);
    if (handle() != nullptr) {
        Block& block = *storage.block;
        block.lent.try_emplace({offset_bytes_, size_bytes()}, handle);
        storage.home->order_after(block.usage.used);
        block.usage.exposed_on = storage.home;
    }
    return handle();
}

Borrow RawView::borrow(cl_command_queue queue) const {
    std::unique_ptr<RawBorrow> loan;
    Submitter commands(storage_of(*this).engine);
    cl::CommandQueue raw_queue =
        queue != nullptr ? retain_host_queue(queue, commands.engine().context()) : commands.lane().queue();
    if (Block* const block = storage_->block;
        block != nullptr && !block->slab->sub_buffers.has(block->offset + offset_bytes_, size_bytes())) {
        commands.engine().sub_buffers.tidy_before_lending(*block->slab);
    }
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
