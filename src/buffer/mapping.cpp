#include "buffer/loan.hpp"
#include "buffer/pinned.hpp"

namespace clbuf::detail {

void EndLoan::operator()(Loan* loan) const noexcept {
    destroy_unless_exiting(loan, [loan] {
        const std::unique_ptr<Loan> owned(loan);
        loan->storage().engine.log.absorb("at the end of a mapping or borrow", [&] { loan->end(); });
    });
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

} // namespace clbuf
