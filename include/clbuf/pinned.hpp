#pragma once

#include <clbuf/context.hpp>
#include <clbuf/host_range.hpp>
#include <clbuf/transfer.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <utility>

namespace clbuf {

namespace detail {
struct PinnedState;
} // namespace detail

/// Asks for memory whose contents are unspecified, which saves a fill or a copy.
inline constexpr struct Uninitialized {
} uninitialized;

/// The untyped base of PinnedBuffer.
class PinnedMemory {
public:
    /// `size` items, with unspecified contents.
    PinnedMemory(const Context& context, std::size_t size, ValueType type);
    PinnedMemory(PinnedMemory&& other) noexcept { *this = std::move(other); }
    PinnedMemory& operator=(PinnedMemory&& other) noexcept;
    ~PinnedMemory() = default;

    /// The number of items.
    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }

protected:
    /// The memory, once no transfer stands in the way of reading it, or of writing it.
    void* settled(bool for_writing) const {
        if (in_transfer_ != nullptr && in_transfer_->load(std::memory_order_acquire)) {
            wait(for_writing);
        }
        return data_;
    }

private:
    friend detail::Access;

    void wait(bool for_writing) const;

    std::shared_ptr<detail::PinnedState> state_;
    const std::atomic<bool>* in_transfer_ = nullptr;
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

/// Page-locked host memory from the context's pinned pool, which transfers at the link's full rate. A contiguous
/// range of fixed size. Access waits for the asynchronous transfers that it would disturb, so take pointers and spans
/// anew after starting one. A transfer keeps the memory alive, even past this object.
template <DeviceValue T>
class PinnedBuffer : public PinnedMemory {
public:
    static_assert(alignof(T) <= 128, "pinned memory is aligned to 128 bytes");

    /// `size` zeroed items.
    PinnedBuffer(const Context& context, std::size_t size) : PinnedBuffer(context, size, uninitialized) {
        std::ranges::fill(std::as_writable_bytes(std::span<T>(data(), size)), std::byte{});
    }

    PinnedBuffer(const Context& context, std::size_t size, Uninitialized)
        : PinnedMemory(context, size, value_type_of<T>) {}

    T* data() { return static_cast<T*>(settled(true)); }
    const T* data() const { return static_cast<const T*>(settled(false)); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size(); }
    const T* end() const { return data() + size(); }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }
};

/// An asynchronous download that owns its destination.
template <DeviceValue T>
class Download : public Transfer {
public:
    Download(Transfer transfer, PinnedBuffer<T> values) : Transfer(std::move(transfer)), values_(std::move(values)) {}

    /// Waits, and gives the values.
    const PinnedBuffer<T>& get() const& {
        wait();
        return values_;
    }
    PinnedBuffer<T> get() && {
        wait();
        return std::move(values_);
    }

private:
    PinnedBuffer<T> values_;
};

} // namespace clbuf
