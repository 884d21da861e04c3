#include "buffer/loan.hpp"
#include "buffer/pinned.hpp"
#include "context/transfers.hpp"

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

    std::unique_ptr<MappingLoan> loan;
    {
        const Submitter commands(*storage_);
        require_mappable(*this);
        loan = copy ? std::unique_ptr<MappingLoan>(std::make_unique<CopiedMapping>(*this, std::move(copy)))
                    : std::make_unique<DirectMapping>(*this);
    }
    RawMapping mapping;
    mapping.bytes_ = {loan->begin(), size_bytes()};
    mapping.loan_.reset(loan.release());
    return mapping;
}

void RawMapping::unmap() {
    require_no_fork();
    if (const std::unique_ptr<Loan> loan{loan_.release()}) {
        loan->end();
    }
}

} // namespace clbuf
