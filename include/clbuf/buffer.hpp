#pragma once

#include <clbuf/raw_buffer.hpp>
#include <clbuf/view.hpp>

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace clbuf {

/// A resizable array on the device, of elements that are each `element_size` values of T.
/// It adds types to the members of Buffer and of BufferView, which describe them.
template <DeviceValue T>
class BufferGPU : public Buffer {
public:
    using value_type = T;

    /// Makes `count` elements of zeroes.
    explicit BufferGPU(const Context& context, std::size_t count = 0, const BufferOptions& options = {})
        : Buffer(context, value_type_of<T>, count, options) {}

    BufferGPU(const Context& context, std::size_t count, Uninitialized, const BufferOptions& options = {})
        : Buffer(context, value_type_of<T>, count, uninitialized, options) {}

    /// Makes a copy of a host range.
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
    using Buffer::download;
    using Buffer::download_async;
    using Buffer::upload;

    void assign(std::initializer_list<T> source) { Buffer::assign(source); }
    void append(std::initializer_list<T> source) { Buffer::append(source); }
    void upload(std::initializer_list<T> source) { Buffer::upload(source); }
    std::vector<T> download() const { return view().download(); }
    Download<T> download_async() const { return view().download_async(); }

    template <ContiguousRange Range, class Struct, class Field>
    void upload_field(const Range& structs, Field Struct::*field) {
        view().upload_field(structs, field);
    }
    template <ContiguousRange Range, class Struct, class Field>
    void download_field(Range&& structs, Field Struct::*field) const {
        view().download_field(structs, field);
    }

    void fill(const T& value) { view().fill(value); }
    void fill(std::initializer_list<T> element) { view().fill(element); }
    void copy_from(const BufferView<const T>& source) { Buffer::copy_from(source); }

    /// Maps for reading and writing.
    Mapping<T> map() { return view().map(); }
    /// Maps for reading only. On a buffer that is not const, call it as `std::as_const(buffer).map()`.
    Mapping<const T> map() const { return view().map(); }

private:
    explicit BufferGPU(Buffer&& typed) : Buffer(std::move(typed)) {}
};

namespace detail {

/// A BufferGPU whose host access mode is part of its type.
template <DeviceValue T, HostAccess Mode>
class RestrictedBuffer : public BufferGPU<T> {
public:
    explicit RestrictedBuffer(const Context& context, std::size_t count = 0, const BufferOptions& options = {})
        : BufferGPU<T>(context, count, {options.element_size, options.name, Mode}) {}

    RestrictedBuffer(const Context& context, std::size_t count, Uninitialized, const BufferOptions& options = {})
        : BufferGPU<T>(context, count, uninitialized, {options.element_size, options.name, Mode}) {}
};

} // namespace detail

/// An input, which the host writes and kernels read. Downloading it does not compile.
template <DeviceValue T>
class WriteBufferGPU : public detail::RestrictedBuffer<T, HostAccess::write_only> {
public:
    using detail::RestrictedBuffer<T, HostAccess::write_only>::RestrictedBuffer;

    void download(auto&&...) const = delete;
    void download_rectangle(auto&&...) const = delete;
    void download_field(auto&&...) const = delete;
    void download_async(auto&&...) const = delete;
    /// Maps for writing.
    Mapping<T> map() { return BufferGPU<T>::map(); }
};

/// A result, which kernels write and the host reads. Uploading to it does not compile.
template <DeviceValue T>
class ReadBufferGPU : public detail::RestrictedBuffer<T, HostAccess::read_only> {
public:
    using detail::RestrictedBuffer<T, HostAccess::read_only>::RestrictedBuffer;

    void assign(auto&&...) = delete;
    void append(auto&&...) = delete;
    void upload(auto&&...) = delete;
    void upload_rectangle(auto&&...) = delete;
    void upload_field(auto&&...) = delete;
    void upload_async(auto&&...) = delete;
    /// Maps for reading.
    Mapping<const T> map() const { return BufferGPU<T>::map(); }
};

/// A buffer of OpenCL C's `int`, for indices, counts and flags.
using IntegerBuffer = BufferGPU<std::int32_t>;

} // namespace clbuf
