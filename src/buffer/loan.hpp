#pragma once

#include "buffer/checks.hpp"

namespace clbuf::detail {

/// A mapping or a borrow. It keeps a buffer from being resized, launched on, moved or freed until it ends.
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
        {
            const Engine::Lock lock(storage_->engine, std::nothrow);
            storage_->loans.erase(std::ranges::find(storage_->loans, loaned_));
        }
        if (storage_->released) {
            storage_->release();
        }
    }

    /// Hands the memory back to the device's side.
    virtual void end() = 0;

    const Storage& storage() const noexcept { return *storage_; }

protected:
    bool context_released() const { return Engine::Lock(storage_->engine, std::nothrow)->released; }
    Place place() const noexcept { return {storage_.get(), loaned_.offset}; }
    Use use() const noexcept { return place().use(loaned_.writable); }

    std::shared_ptr<Storage> storage_;
    Storage::Loaned loaned_;
};

} // namespace clbuf::detail
