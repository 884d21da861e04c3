#pragma once

#include <clbuf/value_type.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace clbuf {

/// The type of a contiguous range's items, const if they are.
template <class Range>
using ItemOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

/// A `std::vector`, `std::span`, array or the like, of values that a device can hold.
template <class Range>
concept ContiguousRange = DeviceValue<ItemOf<Range>> && requires(Range& range) {
    std::size(range);
};

/// Host memory for one transfer. Its items are either the buffer's values or a type that is one element wide.
template <class Void>
struct HostRange {
    Void* data = nullptr;
    std::size_t size = 0; ///< In items.
    ValueType type;

    HostRange(Void* first, std::size_t items, ValueType item_type) : data(first), size(items), type(item_type) {}

    template <ContiguousRange Range>
    requires std::is_convertible_v < ItemOf<Range>
    *, Void* >
           HostRange(Range&& range) // NOLINT(bugprone-forwarding-reference-overload): the concept excludes HostRange
        : HostRange(std::data(range), std::size(range), value_type_of<ItemOf<Range>>) {}
};

/// Host memory that a transfer reads.
using HostInput = HostRange<const void>;

/// Host memory that a transfer writes.
using HostOutput = HostRange<void>;

/// A rectangle inside a row-major array, in elements.
struct Window {
    std::size_t offset = 0; ///< Where its first row starts.
    std::size_t pitch = 0;  ///< From the start of one row to the next.
};

/// The size of a matrix or of a rectangle in one.
struct Extent {
    std::size_t rows = 0;
    std::size_t columns = 0;
};

} // namespace clbuf
