#pragma once

#include <clbuf/raw_view.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace clbuf::detail {

/// A view, and what it is to a primitive: "input", "keys".
struct Operand {
    const char* role;
    const RawView& view;

    /// Such as "the keys 'codes'".
    std::string describe() const;
};

/// Checks the arguments of one call, and throws ArgumentError in its name.
struct Checks {
    const char* function;

    [[noreturn]] void refuse(std::string_view reason) const;

    void element_size(Operand operand, std::size_t expected) const;
    /// `source` says where the expected count comes from.
    void count(Operand operand, std::size_t expected, Operand source) const;
    /// They share a context, and no memory.
    void apart(Operand first, Operand second) const;
    /// The device can do arithmetic on these values.
    void computable(Operand operand) const;
};

} // namespace clbuf::detail
