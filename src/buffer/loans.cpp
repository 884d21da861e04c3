// Lending a buffer's memory to the host: mappings and native handles.

#include "buffer/checks.hpp"
#include "buffer/pinned.hpp"

namespace clbuf::detail {

/// Keeps a buffer from being resized, launched on or freed until it ends.
class Loan {
public:
    /// Needs the lock.
    Loan(const RawView& view, bool mapped)
        : storage_(Access::storage(view)), loaned_{Access::offset_bytes(view), view.size_bytes(), !view.is_const(),
                                                   mapped} {
        storage_->loans.push_back(loaned_);
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    virtual ~Loan() {
        const std::lock_guard lock(storage_->engine.mutex);
        storage_->loans.erase(std::ranges::find(storage_->loans, loaned_));
        if (storage_->loans.empty() && storage_->released && !storage_->engine.released) {
            storage_->free_memory();
        }
    }

    /// Hands the memory back to the device's side.
    virtual void end() = 0;

    const Storage& storage() const noexcept { return *storage_; }

protected:
    bool context_released() const {
        const std::lock_guard lock(storage_->engine.mutex);
        return storage_->engine.released;
    }
    Place place() const noexcept { return {storage_->block, loaned_.offset}; }
    Touch touch() const noexcept { return {storage_->block, loaned_.writable}; }

    std::shared_ptr<Storage> storage_;
    Storage::Loaned loaned_;
};

void EndLoan::operator()(Loan* loan) const noexcept {
    if (process_is_exiting()) {
        abandon(loan);
        return;
    }
    const std::unique_ptr<Loan> owned(loan);
    loan->storage().engine.log.absorb("at the end of a mapping or borrow", [&] { loan->end(); });
}

namespace {

/// The device's own memory, where the host shares it.
class DirectMapping final : public Loan {
public:
    using Loan::Loan;

    std::byte* begin(Submitter& commands) {
        const cl_map_flags flags = CL_MAP_READ | (loaned_.writable ? CL_MAP_WRITE : 0);
        queue_ = commands.lane().queue();
        memory_ = commands.retained_handle(*storage_->block);
        commands.complete(label(), touch(), [&](cl_bool blocking, cl_event* event) {
            cl_int status = CL_SUCCESS;
            host_ = clEnqueueMapBuffer(queue_(), memory_(), blocking, flags, loaned_.offset, loaned_.size, 0, nullptr,
                                       event, &status);
            return status;
        });
        return static_cast<std::byte*>(host_);
    }

    void end() override {
        if (context_released()) {
            check(queue_.enqueueUnmapMemObject(memory_, host_), "clEnqueueUnmapMemObject");
            check(queue_.finish(), "clFinish");
            return;
        }
        Submitter commands(storage_->engine);
        commands.submit(label(), std::array{touch()}, [&](cl_event* event) {
            return clEnqueueUnmapMemObject(commands.queue(), memory_(), host_, 0, nullptr, event);
        });
    }

private:
    Label label() const { return {Label::Kind::map, storage_->name, loaned_.size}; }

    cl::CommandQueue queue_;
    cl::Buffer memory_;
    void* host_ = nullptr;
};

/// A copy in pinned memory, which is faster than a driver's own mapping of a device's separate memory.
class CopiedMapping final : public Loan {
public:
    CopiedMapping(const RawView& view, std::shared_ptr<std::byte> copy) : Loan(view, true), copy_(std::move(copy)) {}

    std::byte* begin(Submitter& commands) {
        commands.download(place(), copy_.get(), loaned_.size, storage_->name);
        return copy_.get();
    }

    void end() override {
        if (loaned_.writable && !storage_->released) {
            Submitter(storage_->engine).upload(place(), copy_.get(), loaned_.size, storage_->name);
        }
    }

private:
    std::shared_ptr<std::byte> copy_;
};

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

/// OpenCL allows several mappings of one buffer, unless two overlap and one of those is for writing.
void require_mappable(const RawView& view) {
    require_fit(view);
    const Storage& storage = storage_of(view);
    const std::size_t start = Access::offset_bytes(view);
    for (const Storage::Loaned& other : storage.loans) {
        const bool overlaps = start < other.offset + other.size && other.offset < start + view.size_bytes();
        if (!other.mapped || (overlaps && (other.writable || !view.is_const()))) {
            require_no_loans(storage, "map");
        }
    }
}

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

RawMapping RawView::map() const {
    is_const_ ? require_host_read(*this) : require_host_write(*this);
    require_fit(*this);
    if (empty()) {
        return {};
    }
    Engine& engine = storage_->engine;
    auto copy = engine.device.shares_host_memory ? nullptr : take_pinned(engine, size_bytes());

    // A loan's destructor takes the lock, so the loan must outlive the submitter.
    std::unique_ptr<DirectMapping> direct;
    std::unique_ptr<CopiedMapping> copied;
    Submitter commands(engine);
    require_mappable(*this);
    RawMapping mapping;
    if (copy) {
        copied = std::make_unique<CopiedMapping>(*this, std::move(copy));
        mapping.bytes_ = {copied->begin(commands), size_bytes()};
        mapping.loan_.reset(copied.release());
    } else {
        direct = std::make_unique<DirectMapping>(*this, true);
        mapping.bytes_ = {direct->begin(commands), size_bytes()};
        mapping.loan_.reset(direct.release());
    }
    return mapping;
}

void RawMapping::unmap() {
    if (const std::unique_ptr<Loan> loan{loan_.release()}) {
        loan->end();
    }
}

cl_mem RawView::native() const {
    Storage& storage = storage_of(*this);
    Submitter commands(storage.engine);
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
