#pragma once

#include <clbuf/queue.hpp>
#include <clbuf/raw_view.hpp>

#include <cstddef>
#include <string>

namespace clbuf {

/// Which transfers and mappings the host may make. Kernels, fills and device copies are not restricted.
enum class HostAccess { read_write, read_only, write_only };

/// A buffer's fixed properties.
struct BufferOptions {
    std::size_t element_size = 1; ///< Values in one element: 3 for xyz points.
    std::string name;             ///< Shown in errors, memory reports and traces.
    HostAccess host_access = HostAccess::read_write;
};

/// Resizable, pooled device storage, with its type known at run time: the base of BufferGPU, and of applications'
/// own buffer classes. Move-only. Counts and offsets are in elements. Threads follow `std::vector`'s rules.
class Buffer {
public:
    /// `count` zeroed elements.
    Buffer(const Context& context, ValueType type, std::size_t count = 0, const BufferOptions& options = {});
    Buffer(const Context& context, ValueType type, std::size_t count, Uninitialized, const BufferOptions& options = {});

    /// Wraps and retains a host application's buffer. It can be resized within that allocation, never beyond it.
    Buffer(const Context& context, cl_mem memory, ValueType type, const BufferOptions& options = {});

    /// Views follow the storage. The source is left released.
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&& other) noexcept;
    virtual ~Buffer();

    std::size_t count() const { return whole().count(); }
    bool empty() const { return whole().empty(); }
    /// Values in one element.
    std::size_t element_size() const { return whole().element_size(); }
    std::size_t value_count() const { return whole().value_count(); }
    std::size_t size_bytes() const { return whole().size_bytes(); }
    /// How many elements fit without a new allocation.
    std::size_t capacity() const;
    const ValueType& type() const { return whole().type(); }
    const std::string& name() const { return whole().name(); }
    /// Which transfers and mappings the host may make.
    HostAccess host_access() const;

    Context context() const { return whole().context(); }
    /// The buffer's own queue: the one that was current when it was made or, for a host's cl_mem, the context's first.
    Queue queue() const;

    /// Keeps the contents and zeroes what is new. Capacity grows geometrically and is never given back.
    void resize(std::size_t count);
    /// Leaves all contents unspecified: no copy, no fill.
    void resize(std::size_t count, Uninitialized);
    /// Grows the capacity to exactly this, if it is smaller.
    void reserve(std::size_t capacity);
    /// Returns spare capacity to the pool, by moving the contents to a block of their size.
    void shrink_to_fit();

    /// Resizes to fit `source`, and uploads it.
    void assign(HostInput source);
    /// Uploads `source` at the write cursor, which is the buffer's end, with amortised growth.
    void append(HostInput source);
    /// Moves the write cursor back to `position`, dropping the elements from there on. The capacity stays.
    void rewind(std::size_t position = 0);

    /// A view of all elements.
    RawView view() { return *this; }
    RawView view() const { return *this; }

    /// A borrowed handle of exactly size_bytes(), good until the size or capacity changes; null when empty.
    /// Raw commands on it are ordered only if they go to queue().
    cl_mem native() const { return whole().native(); }
    /// Lends the handle for raw commands on the host's in-order `queue`, or by default on this thread's queue.
    Borrow borrow(cl_command_queue queue = nullptr) { return whole().borrow(queue); }

    /// Returns the memory to the pool. Releasing twice is fine; any other use afterwards throws.
    void release() noexcept;
    bool is_released() const noexcept;

protected:
    /// A writable view of all elements. Throws after release.
    const RawView& whole() const;

private:
    friend RawView;
    friend class Argument;
    friend detail::Access;

    /// Resizes and keeps the contents, for a caller that will write or drop the new elements.
    void extend(std::size_t count);
    void write_from(std::size_t position, HostInput source);

    RawView whole_;
};

} // namespace clbuf
