#pragma once

#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
#include <clbuf/host_range.hpp>
#include <clbuf/uninitialized.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <utility>

namespace clbuf {

namespace detail {
struct PinnedState;
} // namespace detail

/// Page-locked host memory with its type known at run time. It is the base of PinnedBuffer, which describes it.
class CLBUF_API PinnedMemory {
public:
    /// Makes `size` items of zeroes.
    PinnedMemory(const Context& context, std::size_t size, ValueType type);
    PinnedMemory(const Context& context, std::size_t size, ValueType type, Uninitialized);
    PinnedMemory(PinnedMemory&& other) noexcept { *this = std::move(other); }
    PinnedMemory& operator=(PinnedMemory&& other) noexcept;
    ~PinnedMemory() = default;

    /// The number of items.
    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }

    /// Gives the memory for reading and writing, after waiting for all transfers on it.
    std::span<std::byte> bytes() { return {await_transfers(true), size_bytes_}; }
    /// Gives the memory for reading, after waiting for the downloads into it.
    std::span<const std::byte> bytes() const { return {await_transfers(false), size_bytes_}; }

private:
    friend detail::Access;

    std::byte* await_transfers(bool for_writing) const {
        if (in_transfer_ != nullptr && in_transfer_->load(std::memory_order_acquire)) {
            wait(for_writing);
        }
        return data_;
    }
    void wait(bool for_writing) const;

    std::shared_ptr<detail::PinnedState> state_;
    const std::atomic<bool>* in_transfer_ = nullptr;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t size_bytes_ = 0;
};

/// Page-locked host memory from the context's pinned pool, which transfers at the link's full rate. It is a contiguous
/// range of fixed size. Each access waits for the asynchronous transfers that it would disturb. A pointer or a span
/// cannot wait, so take them anew after starting a transfer. A transfer keeps the memory alive, even past this object.
template <DeviceValue T>
class PinnedBuffer : public PinnedMemory {
public:
    static_assert(alignof(T) <= 128, "pinned memory is aligned to 128 bytes");

    /// Makes `size` items of zeroes.
    PinnedBuffer(const Context& context, std::size_t size) : PinnedMemory(context, size, value_type_of<T>) {}
    PinnedBuffer(const Context& context, std::size_t size, Uninitialized)
        : PinnedMemory(context, size, value_type_of<T>, uninitialized) {}

    T* data() { return reinterpret_cast<T*>(bytes().data()); }
    const T* data() const { return reinterpret_cast<const T*>(bytes().data()); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size(); }
    const T* end() const { return data() + size(); }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }
};

} // namespace clbuf
