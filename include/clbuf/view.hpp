#pragma once

#include <clbuf/raw_view.hpp>

#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

namespace clbuf {

template <DeviceValue T>
class BufferGPU;

namespace detail {

/// Where `field` lies in the first of `structs`, in bytes.
template <class Range, class Struct, class Field>
std::size_t field_offset(const Range& structs, Field Struct::*field) {
    if (std::size(structs) == 0) {
        return 0;
    }
    const auto* first = std::data(structs);
    return reinterpret_cast<const std::byte*>(&(first->*field)) - reinterpret_cast<const std::byte*>(first);
}

} // namespace detail

/// A run of a BufferGPU's elements, at any offset. It adds types to the members of RawView, which describes them.
/// As with `std::span`, constness lies in T: a write through a `BufferView<const float>` does not compile.
template <DeviceValue T>
class BufferView : public RawView {
    using Value = std::remove_const_t<T>;
    static constexpr bool writable = !std::is_const_v<T>;

public:
    using value_type = Value;

    BufferView() = default;
    BufferView(BufferGPU<Value>& buffer) : BufferView(RawView(buffer), std::in_place) {}
    BufferView(const BufferGPU<Value>& buffer) requires(!writable) : RawView(buffer) {}

    template <std::same_as<Value> U>
    BufferView(const BufferView<U>& other) requires(!writable) : RawView(other.as_const()) {}

    /// Reads any view's bytes as elements of `element_size` values of T.
    explicit BufferView(const RawView& other, std::size_t element_size)
        : BufferView(other.as(value_type_of<T>, element_size), std::in_place) {}

    BufferView view(std::size_t offset, std::size_t count) const {
        return {RawView::view(offset, count), std::in_place};
    }

    /// A view of the same bytes as elements of another type or size.
    template <DeviceValue U>
    auto as(std::size_t element_size = 1) const {
        return BufferView<std::conditional_t<writable, U, const U>>(*this, element_size);
    }
    auto as(ValueType type, std::size_t element_size = 1) const {
        return std::conditional_t<writable, RawView, ConstRawView>(RawView::as(type, element_size));
    }

    /// Writes exactly count() elements, or with an offset, all of `source` from there on.
    void upload(HostInput source) const requires writable { RawView::upload(source); }
    void upload(HostInput source, std::size_t offset) const requires writable { RawView::upload(source, offset); }
    void upload(std::initializer_list<Value> source) const requires writable { RawView::upload(source); }

    /// Returns the values in a new vector.
    std::vector<Value> download() const {
        std::vector<Value> values(value_count());
        download(values);
        return values;
    }
    using RawView::download;

    /// These move one field of count() host structs, as in `upload_field(vertices, &Vertex::position)`.
    template <ContiguousRange Range, class Struct, class Field>
    void upload_field(const Range& structs, Field Struct::*field) const requires writable {
        RawView::upload_field(structs, detail::field_offset(structs, field), value_type_of<Field>);
    }
    template <ContiguousRange Range, class Struct, class Field>
    void download_field(Range&& structs, Field Struct::*field) const {
        RawView::download_field(structs, detail::field_offset(structs, field), value_type_of<Field>);
    }

    void upload_rectangle(HostInput source, Window from, Window to, Extent extent) const requires writable {
        RawView::upload_rectangle(source, from, to, extent);
    }

    /// Starts an upload. A PinnedBuffer is read in place, and any other range is copied before this returns.
    template <ContiguousRange Range>
    Transfer upload_async(const Range& source) const requires writable {
        return RawView::upload_async(source);
    }

    /// Starts a download into pinned memory that the handle owns.
    Download<Value> download_async() const {
        PinnedBuffer<Value> values(context(), value_count(), uninitialized);
        Transfer transfer = download_async(values);
        return {std::move(transfer), std::move(values)};
    }
    using RawView::download_async;

    /// Sets every value to `value`, or every element to the list of values in `element`.
    void fill(const Value& value) const requires writable { RawView::fill(std::span(&value, 1)); }
    void fill(std::initializer_list<Value> element) const requires writable { RawView::fill(element); }

    /// Copies a buffer or view of the same length. It may overlap this one, or belong to another context.
    void copy_from(const BufferView<const Value>& source) const requires writable { RawView::copy_from(source); }

    /// Gives the values as host memory, with no copy on a device that shares the host's.
    Mapping<T> map() const { return Mapping<T>(RawView::map()); }

private:
    BufferView(const RawView& typed, std::in_place_t) : RawView(writable ? typed : RawView(typed.as_const())) {}
};

template <class T>
BufferView(BufferGPU<T>&) -> BufferView<T>;
template <class T>
BufferView(const BufferGPU<T>&) -> BufferView<const T>;

} // namespace clbuf
