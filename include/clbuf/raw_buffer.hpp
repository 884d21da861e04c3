#pragma once

#include <clbuf/export.hpp>
#include <clbuf/queue.hpp>
#include <clbuf/raw_view.hpp>
#include <clbuf/uninitialized.hpp>

#include <cstddef>
#include <string>

namespace clbuf {

/// Which transfers and mappings the host may make. Kernels, fills and device copies are not restricted.
enum class HostAccess { read_write, read_only, write_only };

/// The properties that a buffer keeps for life.
struct BufferOptions {
    std::size_t element_size = 1; ///< The number of values in one element, such as 3 for xyz points.
    std::string name;             ///< What errors, memory reports and traces call the buffer.
    HostAccess host_access = HostAccess::read_write;
};

/// A resizable, pooled array on the device, with its type known at run time. It is the base of BufferGPU, and of
/// applications' own buffer classes. It can be moved but not copied. Counts and offsets are in elements.
/// As with a `std::vector`, several threads may read it at once, but one that resizes it must have it to itself.
class CLBUF_API Buffer {
public:
    /// Makes `count` elements of zeroes.
    Buffer(const Context& context, ValueType type, std::size_t count = 0, const BufferOptions& options = {});
    Buffer(const Context& context, ValueType type, std::size_t count, Uninitialized, const BufferOptions& options = {});

    /// Wraps and retains a host application's buffer. It can be resized within that allocation, never beyond it.
    Buffer(const Context& context, cl_mem memory, ValueType type, const BufferOptions& options = {});

    /// The source's views become views of this buffer, and the source counts as released.
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&& other) noexcept;
    virtual ~Buffer();

    std::size_t count() const { return whole().count(); }
    bool empty() const { return whole().empty(); }
    /// The number of values in one element.
    std::size_t element_size() const { return whole().element_size(); }
    std::size_t value_count() const { return whole().value_count(); }
    std::size_t size_bytes() const { return whole().size_bytes(); }
    /// The number of elements that fit without a new allocation.
    std::size_t capacity() const;
    const ValueType& type() const { return whole().type(); }
    const std::string& name() const { return whole().name(); }
    /// Which transfers and mappings the host may make.
    HostAccess host_access() const;

    Context context() const { return whole().context(); }
    /// The buffer's own queue: the one that was current when it was made or, for a host's cl_mem, the context's first.
    Queue queue() const;

    /// Keeps the contents and zeroes what is new. The capacity grows geometrically, and never shrinks here.
    void resize(std::size_t count);
    /// Leaves all contents unspecified, which saves the copy and the fill.
    void resize(std::size_t count, Uninitialized);
    /// Raises the capacity to exactly this many elements, if it is less.
    void reserve(std::size_t capacity);
    /// Returns spare capacity to the pool, by moving the contents to a block of their size.
    void shrink_to_fit();

    /// Resizes to fit `source`, and uploads it.
    void assign(HostInput source);
    /// Uploads `source` after the last element, with amortised growth.
    void append(HostInput source);
    /// Drops the elements from `position` on, so that the next append() writes there. The capacity stays.
    void rewind(std::size_t position = 0);
    /// Resizes to fit `source`, which must have the same element type, and copies it. It may be a part of this buffer,
    /// or belong to another context.
    void copy_from(const RawView& source);

    /// A view of all elements, or of `count` of them from element `offset` on.
    RawView view() { return whole(); }
    ConstRawView view() const { return whole().as_const(); }
    RawView view(std::size_t offset, std::size_t count) { return whole().view(offset, count); }
    ConstRawView view(std::size_t offset, std::size_t count) const { return whole().view(offset, count).as_const(); }

    // Each of these acts on a view of all elements, and is described in RawView. None changes the buffer's size.

    void upload(HostInput source) { whole().upload(source); }
    void upload(HostInput source, std::size_t offset) { whole().upload(source, offset); }
    void download(HostOutput destination) const { whole().download(destination); }
    void download(HostOutput destination, std::size_t offset) const { whole().download(destination, offset); }

    void upload_rectangle(HostInput source, Window from, Window to, Extent extent) {
        whole().upload_rectangle(source, from, to, extent);
    }
    void download_rectangle(HostOutput destination, Window from, Window to, Extent extent) const {
        whole().download_rectangle(destination, from, to, extent);
    }

    void upload_field(HostInput structs, std::size_t field_offset_bytes, ValueType field) {
        whole().upload_field(structs, field_offset_bytes, field);
    }
    void download_field(HostOutput structs, std::size_t field_offset_bytes, ValueType field) const {
        whole().download_field(structs, field_offset_bytes, field);
    }

    Transfer upload_async(const PinnedMemory& source) { return whole().upload_async(source); }
    Transfer upload_async(HostInput source) { return whole().upload_async(source); }
    Transfer download_async(PinnedMemory& destination) const { return whole().download_async(destination); }

    void fill(HostInput pattern) { whole().fill(pattern); }

    RawMapping map() { return whole().map(); }
    RawMapping map() const { return view().map(); }

    cl_mem native() const { return whole().native(); }
    Borrow borrow(cl_command_queue queue = nullptr) { return whole().borrow(queue); }

    /// Returns the memory to the pool. Releasing twice is fine; any other use afterwards throws.
    void release() noexcept;
    bool is_released() const noexcept;

protected:
    /// Makes any later change of count() an ArgumentError, for a derived class whose size is part of its meaning.
    void fix_size();

    /// A writable view of all elements. Throws after release.
    const RawView& whole() const;

private:
    friend RawView;
    friend class Argument;
    friend detail::Access;

    /// Resizes and keeps the contents, for a caller that will write or drop the new elements.
    void extend(std::size_t count);
    /// Uploads `source` from element `position` on, and ends the buffer after it.
    void write_from(std::size_t position, HostInput source);

    RawView whole_;
};

} // namespace clbuf
