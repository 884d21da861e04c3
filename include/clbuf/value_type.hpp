#pragma once

#include <clbuf/export.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace clbuf {

/// OpenCL C's scalar types. `none` stands for a struct.
enum class Scalar : std::uint8_t { none, int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

/// What the library knows of a value's type at run time.
struct CLBUF_API ValueType {
    Scalar scalar = Scalar::none;
    std::size_t lanes = 1; ///< How many scalars one value holds: 4 for a `float4`.
    std::size_t size = 0;  ///< The size of one value in bytes.

    /// The type of one scalar, or of a packed array of them.
    static ValueType of(Scalar scalar, std::size_t lanes = 1);

    /// The OpenCL C spelling, such as "uint" or "float4", or "12-byte struct".
    std::string name() const;

    bool is_struct() const noexcept { return scalar == Scalar::none; }
    bool is_floating_point() const noexcept { return scalar >= Scalar::float32; }
    bool is_integer() const noexcept { return !is_struct() && !is_floating_point(); }

    bool operator==(const ValueType&) const = default;
};

/// A type that can be copied to a device byte for byte.
template <class T>
concept DeviceValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_member_pointer_v<T> &&
                      !std::is_null_pointer_v<T>;

namespace detail {

/// Has the type of an array's items as `type`, and nothing for any other T.
template <class T>
struct ArrayLane {};
template <class T, std::size_t N>
struct ArrayLane<T[N]> : std::type_identity<T> {};
template <class T, std::size_t N>
struct ArrayLane<std::array<T, N>> : std::type_identity<T> {};

template <class T>
constexpr ValueType describe() {
    if constexpr (std::is_enum_v<T>) {
        return describe<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return {sizeof(T) == 4 ? Scalar::float32 : Scalar::float64, 1, sizeof(T)};
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        const bool is_signed = std::is_signed_v<T> || std::is_same_v<T, char>;
        return {static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (is_signed ? 1 : 2)), 1, sizeof(T)};
    } else if constexpr (requires { typename ArrayLane<T>::type; }) {
        constexpr ValueType lane = describe<std::remove_cv_t<typename ArrayLane<T>::type>>();
        return {lane.scalar, lane.scalar == Scalar::none ? 1 : lane.lanes * (sizeof(T) / lane.size), sizeof(T)};
    } else if constexpr (std::is_union_v<T> && requires(T value) { requires sizeof(value.s) == sizeof(T); }) {
        return describe<decltype(T::s)>(); // cl_float4 and its kin
    } else {
        return {Scalar::none, 1, sizeof(T)};
    }
}

} // namespace detail

/// The run-time description of T. `std::array<float, 4>` and `cl_float4` both count as `float4`.
template <DeviceValue T>
inline constexpr ValueType value_type_of = detail::describe<std::remove_cv_t<T>>();

} // namespace clbuf
