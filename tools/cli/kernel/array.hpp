#pragma once

#include "../messages.hpp"

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace clbuf::cli {

/// A run of numbers inside an array's item.
struct Field {
    std::string name; ///< Empty unless the item is a record.
    char kind = 'u';  ///< As in NumPy: 'i', 'u' or 'f'.
    std::size_t size = 1;
    std::size_t offset = 0;
    std::size_t count = 1;

    /// Such as "float32".
    std::string type_name() const;
};

/// What one item of an array holds: NumPy's dtype.
struct Layout {
    std::string descr; ///< As a .npy header spells it.
    std::size_t size = 0;
    std::vector<Field> fields;

    static Layout number(char kind, std::size_t size);
    /// Bytes of unknown meaning.
    static Layout opaque(std::size_t size);

    bool is_record() const { return descr.starts_with('['); }
    bool is_opaque() const { return descr.starts_with("'|V"); }
    std::string type_name() const;
};

using Shape = std::vector<std::size_t>;

/// The product of the lengths and `item_size`. Throws if that overflows.
std::size_t volume(std::span<const std::size_t> shape, std::size_t item_size = 1);

/// The numbers with `separator` between them.
std::string listed(std::span<const std::size_t> numbers, std::string_view separator = ", ");

/// Host data in C order.
struct Array {
    Layout item;
    Shape shape;
    std::string bytes;

    std::size_t items() const { return bytes.size() / item.size; }
    /// One of a field's numbers, counted through all items. A long double holds any 64-bit integer.
    long double number(const Field& field, std::size_t index) const;
    /// Such as "float32[100, 3]".
    std::string type_name() const { return fmt::format("{}[{}]", item.type_name(), listed(shape)); }
};

/// Calls `visit` with a zero of the C++ type that has this kind and size, if there is one.
template <class Visit>
void with_number_type(char kind, std::size_t size, const Visit& visit) {
    const auto try_each = [&]<class... Types>(Types... zeros) {
        static_cast<void>(((sizeof(Types) == size && (visit(zeros), true)) || ...));
    };
    if (kind == 'f') {
        try_each(float{}, double{});
    } else if (kind == 'i') {
        try_each(std::int32_t{}, std::int64_t{}, std::int16_t{}, std::int8_t{});
    } else {
        try_each(std::uint32_t{}, std::uint64_t{}, std::uint16_t{}, std::uint8_t{});
    }
}

/// Sets each of a plain array's numbers to `make(index, zero of its type)`.
template <class Make>
void fill_numbers(Array& array, const Make& make) {
    with_number_type(array.item.fields.front().kind, array.item.size, [&](auto zero) {
        for (std::size_t index = 0, count = array.items(); index < count; ++index) {
            const auto value = static_cast<decltype(zero)>(make(index, zero));
            std::memcpy(&array.bytes[index * sizeof value], &value, sizeof value);
        }
    });
}

} // namespace clbuf::cli
