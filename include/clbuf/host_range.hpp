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

/// The host's side of one transfer, which converts from any contiguous range and does not own it. Each item is either
/// one of the buffer's values, or a type as wide as one of its elements, such as a struct of three floats.
template <class Void>
struct HostRange {
    Void* data = nullptr;
    std::size_t size = 0; ///< The number of items.
    ValueType type;       ///< The type of one item.

    HostRange(Void* first, std::size_t items, ValueType item_type) : data(first), size(items), type(item_type) {}

    template <ContiguousRange Range>
    requires(std::is_convertible_v<std::add_pointer_t<ItemOf<Range>>, Void*>)
        HostRange(Range&& range) // NOLINT(bugprone-forwarding-reference-overload): the concept excludes HostRange
        : HostRange(std::data(range), std::size(range), value_type_of<ItemOf<Range>>) {}
};

/// Host memory that a transfer reads.
using HostInput = HostRange<const void>;

/// Host memory that a transfer writes.
using HostOutput = HostRange<void>;

} // namespace clbuf
