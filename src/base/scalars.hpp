#pragma once

#include <clbuf/value_type.hpp>

#include <array>
#include <string_view>

namespace clbuf::detail {

struct ScalarFacts {
    Scalar scalar;
    std::string_view name; ///< Its name in OpenCL C.
    std::size_t size;
};

/// The entries are in the order of Scalar.
inline constexpr std::array<ScalarFacts, 11> scalar_facts{{
    {Scalar::none, "struct", 0},
    {Scalar::int8, "char", 1},
    {Scalar::uint8, "uchar", 1},
    {Scalar::int16, "short", 2},
    {Scalar::uint16, "ushort", 2},
    {Scalar::int32, "int", 4},
    {Scalar::uint32, "uint", 4},
    {Scalar::int64, "long", 8},
    {Scalar::uint64, "ulong", 8},
    {Scalar::float32, "float", 4},
    {Scalar::float64, "double", 8},
}};

inline const ScalarFacts& facts_of(Scalar scalar) {
    return scalar_facts.at(static_cast<std::size_t>(scalar));
}

/// Calls `visit` with a zero of the scalar's C++ type.
template <class Visit>
void with_scalar(Scalar scalar, const Visit& visit) {
    const auto try_each = [&]<class... Types>(Types... zeros) {
        static_cast<void>(((value_type_of<Types>.scalar == scalar && (visit(zeros), true)) || ...));
    };
    try_each(std::uint32_t{}, std::int32_t{}, std::uint64_t{}, std::int64_t{}, float{}, double{}, std::uint16_t{},
             std::int16_t{}, std::uint8_t{}, std::int8_t{});
}

} // namespace clbuf::detail
