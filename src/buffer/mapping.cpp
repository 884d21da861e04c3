#include "buffer/loan.hpp"
#include "buffer/pinned.hpp"
#include "context/transfers.hpp"

#include <clbuf/lasting_mapping.hpp>

namespace clbuf::detail {

void EndLoan::operator()(Loan* loan) const noexcept {
    destroy_or_abandon(loan, [loan] {
        const std::unique_ptr<Loan> owned(loan);
        loan->storage().engine.log.absorb("at the end of a mapping or borrow", [&] { loan->end(); });
    });
}

namespace {

class MappingLoan : public Loan {
public:
    explicit MappingLoan(const RawView& view) : Loan(view, true) {}

    /// Waits until the host can use the bytes, and returns them. Call it without the lock.
    virtual std::byte* begin() = 0;

    /// Returns what keeps those bytes from being freed or reused after this loan.
    virtual std::shared_ptr<const void> keep() = 0;
};

/// Maps the device's own memory, where the host shares that.
class DirectMapping final : public MappingLoan {
public:
    using MappingLoan::MappingLoan;

    std::byte* begin() override {
        BlockingCommand command(*storage_, label(), loaned_.writable);
        {
            Submitter commands(*storage_);
            command.begin(commands);
            queue_ = commands.queue().handle();
            memory_ = commands.handle(*storage_);
        }
        command.run([&](cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_event* event) {
            cl_int status = CL_SUCCESS;
            host_ = clEnqueueMapBuffer(queue, memory, blocking, CL_MAP_READ | (loaned_.writable ? CL_MAP_WRITE : 0),
                                       loaned_.offset, loaned_.size, 0, nullptr, event, &status);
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
        commands.submit(label(), std::array{use()}, [&](cl_event* event) {
            return clEnqueueUnmapMemObject(commands.queue().native(), memory_(), host_, 0, nullptr, event);
        });
    }

    std::shared_ptr<const void> keep() override {
        struct Kept {
            cl::Buffer memory; ///< It outlasts the release of the context.
            std::shared_ptr<Storage> heir;
        };
        const auto kept = make_driver_object<Kept>();
        kept->memory = memory_;
        const Engine::Lock lock(storage_->engine);
        kept->heir = storage_->heir.lock();
        if (!kept->heir && !storage_->adopted) {
            kept->heir = std::make_shared<Storage>(storage_->context, BufferOptions{.name = "(kept for a mapping)"});
            kept->heir->attach(lock, nullptr);
            storage_->heir = kept->heir;
        }
        return kept;
    }

private:
    Label label() const { return {Label::Kind::map, storage_->name, loaned_.size}; }

    cl::CommandQueue queue_;
    cl::Buffer memory_;
    void* host_ = nullptr;
};

/// Works on a copy in pinned memory, which is faster than a driver's own mapping of a device's separate memory.
class CopiedMapping final : public MappingLoan {
public:
    CopiedMapping(const RawView& view, std::shared_ptr<std::byte> copy) : MappingLoan(view), copy_(std::move(copy)) {}

    std::byte* begin() override {
        download(place(), copy_.get(), loaned_.size, storage_->name);
        return copy_.get();
    }

    void end() override {
        if (loaned_.writable && !storage_->released) {
            upload(place(), copy_.get(), loaned_.size, storage_->name);
        }
    }

    std::shared_ptr<const void> keep() override { return make_driver_object<std::shared_ptr<std::byte>>(copy_); }

private:
    std::shared_ptr<std::byte> copy_;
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

/// Checks the view, and puts it on loan, as a copy unless it may be mapped directly. An empty view needs no loan.
std::unique_ptr<MappingLoan> loan_for_mapping(const RawView& view, bool must_last) {
    view.is_const() ? require_host_read(view) : require_host_write(view);
    require_fit(view);
    if (view.empty()) {
        return nullptr;
    }
    Storage& storage = storage_of(view);
    const Device& device = storage.engine.device;
    const bool is_direct = device.shares_host_memory && (!must_last || device.quirks.mappings_persist);
    auto copy = is_direct ? nullptr : take_pinned(storage.engine, view.size_bytes());
    const Submitter commands(storage);
    require_mappable(view);
    if (is_direct) {
        return std::make_unique<DirectMapping>(view);
    }
    return std::make_unique<CopiedMapping>(view, std::move(copy));
}

void end_mapping(LoanHandle& handle) {
    require_no_fork();
    if (const std::unique_ptr<Loan> loan{handle.release()}) {
        loan->end();
    }
}

} // namespace
} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

RawMapping RawView::map() const {
    RawMapping mapping;
    if (std::unique_ptr<MappingLoan> loan = loan_for_mapping(*this, false)) {
        mapping.bytes_ = {loan->begin(), size_bytes()};
        mapping.loan_.reset(loan.release());
    }
    return mapping;
}

void RawMapping::unmap() {
    end_mapping(loan_);
}

LastingMapping::LastingMapping(const RawView& view) {
    if (std::unique_ptr<MappingLoan> loan = loan_for_mapping(view, true)) {
        bytes_ = {loan->begin(), view.size_bytes()};
        MappingLoan& begun = *loan;
        loan_.reset(loan.release());
        memory_ = begun.keep();
    }
}

void LastingMapping::unmap() {
    end_mapping(loan_);
}

} // namespace clbuf
