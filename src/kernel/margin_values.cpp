#include "kernel/margin_values.hpp"

#include "base/scalars.hpp"
#include "base/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace clbuf::detail {
namespace {

template <class T>
T lane_at(std::span<const std::byte> bytes, std::size_t index) {
    T value{};
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
}

/// The least or the greatest of the finite values, or zero if there are none.
template <class T>
T extreme_of(std::span<const std::byte> contents, bool greatest) {
    std::optional<T> found;
    for (std::size_t index = 0; index < contents.size() / sizeof(T); ++index) {
        const T value = lane_at<T>(contents, index);
        if (std::isfinite(value) && (!found || (greatest ? value > *found : value < *found))) {
            found = value;
        }
    }
    return found.value_or(T{});
}

/// Moves a value by `steps`, which is below 100 either way. As an index, it then still falls within the margins of the
/// buffer that it points into. An integer wraps round, and a float moves by under 10%.
template <class T>
T nudged(T value, int steps) {
    if constexpr (std::is_floating_point_v<T>) {
        const T step = static_cast<T>(steps) / 1024;
        return std::isnormal(value) && std::isfinite(2 * value) ? value + std::abs(value) * step : step;
    } else {
        using Bits = std::make_unsigned_t<T>;
        return static_cast<T>(static_cast<Bits>(value) + static_cast<Bits>(steps));
    }
}

/// Fills whole elements, lane by lane.
template <class T>
void fill_lanes(std::span<std::byte> elements, const GuardedBytes& argument, Side side, Margin margin) {
    constexpr bool is_float = std::is_floating_point_v<T>;
    const std::span<const std::byte> contents = argument.contents;
    const auto edge =
        side == Side::before ? contents.first(argument.element_bytes) : contents.last(argument.element_bytes);
    // A struct's fields have nothing in common, so each keeps close to its own value.
    const bool is_extreme = (margin == Margin::high || margin == Margin::low) && !argument.type.is_struct();
    const T extreme = is_extreme ? extreme_of<T>(contents, margin == Margin::high) : T{};
    for (std::size_t index = 0; index < elements.size() / sizeof(T); ++index) {
        // Kernels often store 0, 1 or the next number, so the steps start well above those.
        const auto steps = static_cast<int>(17 + (index + 7 * argument.parameter) % 61);
        T value = is_extreme ? extreme : lane_at<T>(edge, index % (edge.size() / sizeof(T)));
        if (margin == Margin::low && argument.type.is_struct()) {
            value = 0;
        } else if (margin == Margin::low) {
            value = nudged(value, is_float ? -steps : value > 0 ? -1 : 0); // An index must not fall below 0.
        } else if (margin == Margin::high && argument.type.is_struct()) {
            value = nudged(value, steps + 1);
        } else if (margin == Margin::high) {
            value = !is_float && value > std::numeric_limits<T>::max() - 100 ? value : nudged(value, steps + 1);
        } else if (argument.writable) {
            value = nudged(value, steps);
        } else if (margin == Margin::automatic && is_float) {
            value = std::numeric_limits<T>::quiet_NaN();
        }
        std::memcpy(&elements[index * sizeof value], &value, sizeof value);
    }
}

} // namespace

std::vector<std::byte> margin_values(const GuardedBytes& argument, Side side, Margin margin, std::size_t size) {
    std::vector<std::byte> values(round_up(size, argument.element_bytes));
    const Scalar words = argument.type.size % 4 == 0 ? Scalar::uint32 : Scalar::uint8;
    with_scalar(argument.type.is_struct() ? words : argument.type.scalar,
                [&]<class T>(T) { fill_lanes<T>(values, argument, side, margin); });
    // The element that is cut short is the farthest one.
    const auto surplus = static_cast<std::ptrdiff_t>(values.size() - size);
    const auto cut = side == Side::before ? values.begin() : values.end() - surplus;
    values.erase(cut, cut + surplus);
    return values;
}

} // namespace clbuf::detail
