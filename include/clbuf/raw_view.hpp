#pragma once

#include <clbuf/borrow.hpp>
#include <clbuf/context.hpp>
#include <clbuf/export.hpp>
#include <clbuf/host_range.hpp>
#include <clbuf/mapping.hpp>
#include <clbuf/pinned.hpp>
#include <clbuf/rectangle.hpp>
#include <clbuf/transfer.hpp>

#include <cstddef>
#include <memory>
#include <string>

namespace clbuf {

class Buffer;
class ConstRawView;

namespace detail {
struct Storage;
} // namespace detail

/// A run of a buffer's elements, with its type known at run time. It is the base of BufferView, and is cheap to copy.
/// It stays valid when its buffer grows or moves. Using it throws while it does not fit in the buffer, or once that is
/// gone. A view never changes size: what is written to it must fit. Offsets and counts are in elements.
class CLBUF_API RawView {
public:
    /// Makes a view of no buffer, to be assigned later.
    RawView() = default;
    RawView(Buffer& buffer);
    RawView(const Buffer& buffer);

    std::size_t count() const noexcept { return count_; }
    bool empty() const noexcept { return count_ == 0; }
    /// The number of values in one element, such as 3 for xyz points.
    std::size_t element_size() const noexcept { return element_size_; }
    /// The number of values in all elements.
    std::size_t value_count() const noexcept { return count_ * element_size_; }
    std::size_t size_bytes() const noexcept { return value_count() * type_.size; }
    /// The type of one value.
    const ValueType& type() const noexcept { return type_; }
    /// Whether writing through this view is an error.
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

    /// A view of `count` elements from element `offset` on. Throws if they do not fit.
    RawView view(std::size_t offset, std::size_t count) const;
    /// A view of the same elements, for reading only.
    ConstRawView as_const() const;
    /// A view of the same bytes as elements of another type or size.
    RawView as(ValueType type, std::size_t element_size = 1) const;

    /// Writes exactly count() elements. On return, `source` may be changed or freed.
    void upload(HostInput source) const;
    /// Writes all of `source`, starting at element `offset` of this view.
    void upload(HostInput source, std::size_t offset) const;
    /// Reads exactly count() elements, and waits for them.
    void download(HostOutput destination) const;
    /// Fills all of `destination`, starting at element `offset` of this view.
    void download(HostOutput destination, std::size_t offset) const;

    /// These copy a rectangle of size `extent` between two row-major arrays: this view and the host's range.
    void upload_rectangle(HostInput source, Window from, Window to, Extent extent) const;
    void download_rectangle(HostOutput destination, Window from, Window to, Extent extent) const;

    /// These move one field of each of count() host structs, and leave the other fields alone. The field must be as
    /// wide as one element.
    void upload_field(HostInput structs, std::size_t field_offset_bytes, ValueType field) const;
    void download_field(HostOutput structs, std::size_t field_offset_bytes, ValueType field) const;

    /// These start a transfer of exactly count() elements that uses the pinned memory in place.
    Transfer upload_async(const PinnedMemory& source) const;
    Transfer download_async(PinnedMemory& destination) const;
    /// Copies `source` to pinned memory, and starts the upload from there. On return, `source` may be changed or freed.
    /// When the context's `pinned_limit` is reached, it first waits for earlier transfers.
    Transfer upload_async(HostInput source) const;

    /// Sets every value to the one value in `pattern`, or every element to the one element in it.
    void fill(HostInput pattern) const;
    /// Copies a view of the same type and length. It may overlap this one, or belong to another context.
    void copy_from(const RawView& source) const;

    /// Maps the bytes for reading, and for writing too unless the view is const.
    RawMapping map() const;

    /// Gives a sub-buffer of exactly these bytes, or null if there are none. The caller must not release it. It is
    /// valid until the buffer's size or capacity changes, and for that long the pool cannot move the buffer. Raw
    /// commands on it are ordered only if they go to the buffer's own queue. Throws for an unaligned view.
    cl_mem native() const;
    /// Lends that sub-buffer for raw commands on the host's in-order `queue`, or by default on this thread's queue.
    Borrow borrow(cl_command_queue queue = nullptr) const;

private:
    friend Buffer;
    friend ConstRawView;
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

/// A RawView for reading only, on which a write does not compile. Once it has become a plain RawView,
/// a write throws.
class ConstRawView : public RawView {
public:
    explicit ConstRawView(RawView view) : RawView(std::move(view)) { is_const_ = true; }

    ConstRawView view(std::size_t offset, std::size_t count) const { return RawView::view(offset, count).as_const(); }
    ConstRawView as(ValueType type, std::size_t element_size = 1) const {
        return RawView::as(type, element_size).as_const();
    }

    void upload(auto&&...) const = delete;
    void upload_rectangle(auto&&...) const = delete;
    void upload_field(auto&&...) const = delete;
    void upload_async(auto&&...) const = delete;
    void fill(auto&&...) const = delete;
    void copy_from(auto&&...) const = delete;
};

} // namespace clbuf
