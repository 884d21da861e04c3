#pragma once

#include "algorithm/programs.hpp"

#include <clbuf/algorithm/reduce_operator.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace clbuf::detail {

/// The Total of Operator::extremum(). A 4-byte value fills the start of its field.
struct IndexedValue {
    std::array<std::byte, 8> value;
    std::uint64_t index;
};

/// A built-in operator of operators.cl, for values of one type.
struct Operator {
    Defines defines;              ///< The macros that choose it.
    std::size_t total_values = 1; ///< The size of its Total, in values.

    auto operator<=>(const Operator&) const = default; // NOLINT(modernize-use-nullptr): a false alarm

    /// Signed and unsigned sums are the same operator, so give a sum its values through operands_of().
    static Operator of(Reduction reduction, const ValueType& type);
    static Operator bounds(const ValueType& type);
    /// Finds the first smallest value, for Reduction::min, or the first largest, with its index.
    static Operator extremum(Reduction which, const ValueType& type);

    /// Uninitialised scratch memory for `count` Totals.
    Buffer make_totals(const RawView& values, std::size_t count) const;
};

/// The values in the type that Operator::of() computes with.
RawView operands_of(Reduction reduction, const RawView& values);

} // namespace clbuf::detail
