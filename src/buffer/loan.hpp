#pragma once

#include "buffer/checks.hpp"

namespace clbuf::detail {

/// A mapping or a borrow. It keeps a buffer from being resized, launched on or freed until it ends.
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

} // namespace clbuf::detail
