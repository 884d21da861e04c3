#pragma once

#include <clbuf/raw_buffer.hpp>
#include <clbuf/view.hpp>

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace clbuf {

/// A resizable array on the device, of elements that are each `element_size` values of T.
/// Its transfers are those of a BufferView over all of it, and are described there.
template <DeviceValue T>
class BufferGPU : public Buffer {
public:
    using value_type = T;

    /// `count` zeroed elements.
    explicit BufferGPU(const Context& context, std::size_t count = 0, const BufferOptions& options = {})
        : Buffer(context, value_type_of<T>, count, options) {}

    BufferGPU(const Context& context, std::size_t count, Uninitialized, const BufferOptions& options = {})
        : Buffer(context, value_type_of<T>, count, uninitialized, options) {}

    /// A copy of a host range.
    template <ContiguousRange Range>
    BufferGPU(const Context& context, const Range& source, const BufferOptions& options = {})
        : BufferGPU(context, 0, options) {
        assign(source);
    }

    /// Wraps and retains a host application's buffer. It can be resized within that allocation, never beyond it.
    static BufferGPU adopt(const Context& context, cl_mem memory, const BufferOptions& options = {}) {
        return BufferGPU(Buffer(context, memory, value_type_of<T>, options));
    }

    BufferView<T> view() { return *this; }
    BufferView<const T> view() const { return *this; }
    BufferView<T> view(std::size_t offset, std::size_t count) { return view().view(offset, count); }
    BufferView<const T> view(std::size_t offset, std::size_t count) const { return view().view(offset, count); }

    using Buffer::append;
    using Buffer::assign;
    void assign(std::initializer_list<T> source) { Buffer::assign(source); }
    void append(std::initializer_list<T> source) { Buffer::append(source); }

    void upload(HostInput source) { whole().upload(source); }
    void upload(HostInput source, std::size_t offset) { whole().upload(source, offset); }
    void upload(std::initializer_list<T> source) { whole().upload(source); }

    std::vector<T> download() const { return view().download(); }
    void download(HostOutput destination) const { whole().download(destination); }
    void download(HostOutput destination, std::size_t offset) const { whole().download(destination, offset); }

    template <ContiguousRange Range, class Struct, class Field>
    void upload_field(const Range& structs, Field Struct::*field) {
        view().upload_field(structs, field);
    }
    template <ContiguousRange Range, class Struct, class Field>
    void download_field(Range&& structs, Field Struct::*field) const {
        view().download_field(structs, field);
    }

    template <ContiguousRange Range>
    Transfer upload_async(const Range& source) {
        return view().upload_async(source);
    }
    Download<T> download_async() const { return view().download_async(); }
    Transfer download_async(PinnedMemory& destination) const { return whole().download_async(destination); }

    void fill(const T& value) { view().fill(value); }
    void fill(std::initializer_list<T> element) { view().fill(element); }
    void copy_from(const BufferView<const T>& source) { whole().copy_from(source); }

    /// Maps for reading and writing.
    Mapping<T> map() { return view().map(); }
    /// Maps for reading; reach it with `std::as_const(buffer).map()`.
    Mapping<const T> map() const { return view().map(); }

private:
    explicit BufferGPU(Buffer&& typed) : Buffer(std::move(typed)) {}
};

/// A BufferGPU whose host access mode is part of its type.
template <DeviceValue T, HostAccess Mode>
class RestrictedBuffer : public BufferGPU<T> {
public:
    explicit RestrictedBuffer(const Context& context, std::size_t count = 0, const BufferOptions& options = {})
        : BufferGPU<T>(context, count, {options.element_size, options.name, Mode}) {}

    RestrictedBuffer(const Context& context, std::size_t count, Uninitialized, const BufferOptions& options = {})
        : BufferGPU<T>(context, count, uninitialized, {options.element_size, options.name, Mode}) {}
};

/// Input: the host writes it and kernels read it.
template <DeviceValue T>
using WriteBufferGPU = RestrictedBuffer<T, HostAccess::write_only>;

/// Results: kernels write it and the host reads it.
template <DeviceValue T>
using ReadBufferGPU = RestrictedBuffer<T, HostAccess::read_only>;

/// Indices, counts and flags: OpenCL C's `int`.
using IntegerBuffer = BufferGPU<std::int32_t>;

} // namespace clbuf
