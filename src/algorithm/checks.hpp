#pragma once

#include <clbuf/algorithm/output.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace clbuf::detail {

/// An argument of a primitive, with the word that errors use for it, such as "input" or "keys".
struct Operand {
    const char* role;
    RawView view;

    /// Such as "the keys 'codes'".
    std::string describe() const;
};

/// Checks the arguments of one call. Each method throws an ArgumentError that starts with the function's name.
struct Checks {
    const char* function;

    [[noreturn]] void refuse(std::string_view reason) const;

    void element_size(const Operand& operand, std::size_t expected) const;
    /// Requires `expected` elements. The error names `source` as the reason for that number.
    void count(const Operand& operand, std::size_t expected, const Operand& source) const;
    /// Requires fewer than 2^32 elements, for kernels that count them in 32 bits.
    void countable(const Operand& operand) const;

    /// Requires 32- or 64-bit integers, floats or doubles.
    void numbers(const Operand& operand) const;
    /// Requires integers of `size` bytes, or by default of any size.
    void integers(const Operand& operand, std::size_t size = 0) const;
    /// Requires numbers that the device can do arithmetic on.
    void arithmetic(const Operand& operand) const;

    /// Requires that the two belong to one context and share no memory.
    void apart(const Operand& first, const Operand& second) const;
    void writable(const Operand& operand) const;
    /// Requires that `output` is writable, and has the type of `input`.
    void takes_values_of(const Operand& output, const Operand& input) const;
    /// Requires that, and also that `output` has the element size of `input`.
    void takes_elements_of(const Operand& output, const Operand& input) const;
    /// Requires that `output` is a buffer, or a view of at least `needed` elements.
    void has_room(const char* role, const RawOutput& output, std::size_t needed) const;
    /// Requires that a host range of `size` items of `type` is `expected` values of the type of `input`.
    void host_values(const char* role, const ValueType& type, std::size_t size, std::size_t expected,
                     const Operand& input) const;
};

} // namespace clbuf::detail
