#pragma once

#include <clbuf/context.hpp>
#include <clbuf/host_range.hpp>
#include <clbuf/mapping.hpp>
#include <clbuf/pinned.hpp>
#include <clbuf/transfer.hpp>

#include <cstddef>
#include <memory>
#include <string>

namespace clbuf {

class Buffer;

namespace detail {
struct Storage;
} // namespace detail

/// A run of a buffer's elements, with its type known at run time: the base of BufferView.
/// It follows its buffer through growth. Using it throws while it does not fit in the buffer, or once that is gone.
/// Offsets and counts are in elements.
class RawView {
public:
    /// A view of no buffer, to be assigned later.
    RawView() = default;
    RawView(Buffer& buffer);
    RawView(const Buffer& buffer);

    std::size_t count() const noexcept { return count_; }
    bool empty() const noexcept { return count_ == 0; }
    /// Values in one element.
    std::size_t element_size() const noexcept { return element_size_; }
    std::size_t value_count() const noexcept { return count_ * element_size_; }
    std::size_t size_bytes() const noexcept { return value_count() * type_.size; }
    const ValueType& type() const noexcept { return type_; }
    bool is_const() const noexcept { return is_const_; }

    /// The buffer's name.
    const std::string& name() const;
    Context context() const;

    /// Whether it starts at a multiple of the device's base alignment, and so is a true sub-buffer.
    bool is_aligned() const;
    /// Whether the two share a byte.
    bool overlaps(const RawView& other) const noexcept;
    /// Whether both cover exactly the same bytes.
    bool same_memory(const RawView& other) const noexcept;

    /// `count` elements from element `offset` on. Throws if they do not fit.
    RawView view(std::size_t offset, std::size_t count) const;
    /// The same elements, for reading only.
    RawView as_const() const;
    /// The same bytes as elements of another type or size.
    RawView as(ValueType type, std::size_t element_size = 1) const;

    /// Writes exactly count() elements. On return, `source` may be changed or freed.
    void upload(HostInput source) const;
    /// Writes all of `source`, starting at element `offset`.
    void upload(HostInput source, std::size_t offset) const;
    /// Reads exactly count() elements.
    void download(HostOutput destination) const;
    /// Fills all of `destination`, starting at element `offset`.
    void download(HostOutput destination, std::size_t offset) const;

    /// Copies a rectangle between two row-major arrays.
    void upload_rectangle(HostInput source, Window from, Window to, Extent extent) const;
    void download_rectangle(HostOutput destination, Window from, Window to, Extent extent) const;

    /// Moves one field, an element wide, of count() host structs. The other fields are left alone.
    void upload_field(HostInput structs, std::size_t field_offset_bytes, ValueType field) const;
    void download_field(HostOutput structs, std::size_t field_offset_bytes, ValueType field) const;

    /// Starts a transfer of exactly count() elements from or to pinned memory.
    Transfer upload_async(const PinnedMemory& source) const;
    Transfer download_async(PinnedMemory& destination) const;
    /// Copies `source` to pinned memory, and starts the upload from there.
    Transfer upload_copy_async(HostInput source) const;

    /// Repeats one value, or one whole element.
    void fill(HostInput pattern) const;
    /// Copies a view of the same type and length. It may overlap this one, or belong to another context.
    void copy_from(const RawView& source) const;

    /// Maps for reading, and for writing too unless the view is const.
    RawMapping map() const;

    /// A borrowed sub-buffer of exactly these bytes, good until the buffer's next resize or release; null when empty.
    /// Raw commands on it are ordered only on the buffer's own queue. Throws for an unaligned view.
    cl_mem native() const;
    /// Lends the sub-buffer for raw commands on the host's in-order `queue`, or by default on this thread's queue.
    Borrow borrow(cl_command_queue queue = nullptr) const;

private:
    friend Buffer;
    friend detail::Access;

    RawView(std::shared_ptr<detail::Storage> storage, ValueType type, std::size_t element_size, std::size_t count)
        : storage_(std::move(storage)), count_(count), element_size_(element_size), type_(type) {}

    std::shared_ptr<detail::Storage> storage_;
    std::size_t offset_bytes_ = 0;
    std::size_t count_ = 0;
    std::size_t element_size_ = 1;
    ValueType type_;
    bool is_const_ = false;
};

} // namespace clbuf
