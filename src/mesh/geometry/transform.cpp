#include <clbuf/mesh/transform.hpp>

#include "primitives.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clbuf::mesh {

namespace {

using Rows = std::array<Point, 3>;

Rows scaled_rows(const Rows& rows, double factor) {
    return {detail::times(rows[0], factor), detail::times(rows[1], factor), detail::times(rows[2], factor)};
}

Rows transposed_rows(const Rows& m) {
    return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

Rows cofactors_of(const Rows& m) {
    return {detail::area_normal({}, m[1], m[2]), detail::area_normal({}, m[2], m[0]),
            detail::area_normal({}, m[0], m[1])};
}

double determinant_of(const Rows& m) {
    return detail::dot(m[0], cofactors_of(m)[0]);
}

Rows inverse_transpose(const Rows& m) {
    return scaled_rows(cofactors_of(m), 1 / determinant_of(m));
}

/// Newton's iteration for the polar decomposition. It doubles the right digits of a near rotation each time.
Rows polar_rotation(Rows m) {
    for (int step = 0; step < 8; ++step) {
        const Rows other = inverse_transpose(m);
        std::ranges::transform(m, other, m.begin(),
                               [](const Point& a, const Point& b) { return detail::times(detail::plus(a, b), 0.5); });
    }
    return m;
}

/// How far the entries may be from those of a similarity, if they were rounded to the digits that they show.
double rounding_allowance(const Rows& m) {
    constexpr int many_digits = 7;
    int digits = 1;
    int entries = 0;
    double largest = 0;
    for (const Point& row : m) {
        for (const double entry : row) {
            while (digits < many_digits && fmt::format("{:.{}g}", entry, digits) != fmt::format("{:.7g}", entry)) {
                ++digits;
            }
            entries += entry != 0 ? 1 : 0;
            largest = std::max(largest, std::abs(entry));
        }
    }
    // A matrix that only swaps the axes would have had its three entries rounded alike.
    return entries == 3 ? 0 : 1.5 * std::pow(10.0, std::ceil(std::log10(largest)) - digits);
}

[[noreturn]] void refuse_matrix(std::string_view cause) {
    throw ArgumentError(fmt::format("the matrix is not a similarity (a rotation, a shift and one scale): {}", cause));
}

[[noreturn]] void refuse_distortion(const Rows& linear) {
    const Rows axes = transposed_rows(linear);
    const Point lengths{detail::length(axes[0]), detail::length(axes[1]), detail::length(axes[2])};
    Point cosines{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t next = (axis + 1) % 3;
        cosines[axis] = detail::dot(axes[axis], axes[next]) / (lengths[axis] * lengths[next]);
    }
    const auto worst = std::ranges::max_element(cosines, {}, [](double cosine) { return std::abs(cosine); });
    if (std::abs(*worst) < 1 - std::ranges::min(lengths) / std::ranges::max(lengths)) {
        refuse_matrix(
            fmt::format("it stretches x, y and z by {:.6g}, {:.6g} and {:.6g}", lengths[0], lengths[1], lengths[2]));
    }
    constexpr std::string_view pairs[] = {"x and y", "y and z", "z and x"};
    refuse_matrix(fmt::format("it shears, so that the {} axes meet at {:.6g} degrees", pairs[worst - cosines.begin()],
                              std::acos(std::clamp(*worst, -1.0, 1.0)) * 180 / std::numbers::pi));
}

void check_affine(const std::array<std::array<double, 4>, 4>& matrix) {
    for (const auto& row : matrix) {
        if (!std::ranges::all_of(row, [](double entry) { return std::isfinite(entry); })) {
            refuse_matrix("it holds a number that is NaN or infinite");
        }
    }
    // An inverse that was computed in general leaves noise in the last row.
    const auto [x, y, z, w] = matrix[3];
    if (std::hypot(x, y, z) > 1e-12 || std::abs(w - 1) > 1e-6) {
        const bool is_transposed = w == 1 && matrix[0][3] == 0 && matrix[1][3] == 0 && matrix[2][3] == 0;
        refuse_matrix(fmt::format("its last row is {} {} {} {}, not 0 0 0 1{}", x, y, z, w,
                                  is_transposed ? "; if that is the shift, transpose the matrix" : ""));
    }
}

} // namespace

Transform Transform::inverse() const {
    // The transpose would not quite undo a rotation that was read from single precision.
    Transform result{.rotation = transposed_rows(inverse_transpose(rotation)), .scale = 1 / scale};
    result.translation = result(detail::times(translation, -1));
    return result;
}

bool Transform::mirrors() const {
    return scale * determinant_of(rotation) < 0;
}

double Transform::degrees() const {
    const auto& r = rotation;
    const double twice_sine = std::hypot(r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]);
    return std::atan2(twice_sine, r[0][0] + r[1][1] + r[2][2] - 1) * 180 / std::numbers::pi;
}

std::array<std::array<double, 4>, 4> Transform::matrix() const {
    const auto row = [&](std::size_t i) {
        return std::array{scale * rotation[i][0], scale * rotation[i][1], scale * rotation[i][2], translation[i]};
    };
    return {row(0), row(1), row(2), {0, 0, 0, 1}};
}

Transform operator*(const Transform& second, const Transform& first) {
    Rows columns = transposed_rows(first.rotation);
    std::ranges::transform(columns, columns.begin(), Transform{.rotation = second.rotation});
    return {transposed_rows(columns), second(first.translation), second.scale * first.scale};
}

Mesh transformed(Mesh mesh, const Transform& transform) {
    std::transform(mesh.vertices.begin(), mesh.vertices.end(), mesh.vertices.begin(), transform);
    if (transform.mirrors()) {
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[1], triangle[2]);
        }
    }
    return mesh;
}

Transform to_transform(const std::array<std::array<double, 4>, 4>& matrix) {
    check_affine(matrix);
    Rows linear{};
    Point shift{};
    for (std::size_t row = 0; row < 3; ++row) {
        linear[row] = {matrix[row][0], matrix[row][1], matrix[row][2]};
        shift[row] = matrix[row][3];
    }
    double scale = std::cbrt(determinant_of(linear));
    if (!std::isnormal(scale)) {
        refuse_matrix(std::isfinite(scale) ? "it flattens space" : "its numbers are too large");
    }
    const Rows as_written = scaled_rows(linear, 1 / scale);
    const Rows nearest = polar_rotation(as_written);
    double distortion = 0;
    for (std::size_t entry = 0; entry < 9; ++entry) {
        distortion = std::max(std::abs(as_written[entry / 3][entry % 3] - nearest[entry / 3][entry % 3]), distortion);
    }

    // Single precision distorts nothing that one could measure. Mending it would move survey coordinates by metres,
    // since the shift was computed for the numbers as they stand.
    constexpr double single_precision = 5e-6;
    constexpr double two_digits = 0.009;
    const bool is_precise = distortion <= single_precision;
    const double allowance =
        is_precise ? 4 * distortion + 1e-15 : std::min(rounding_allowance(linear) / std::abs(scale), two_digits);
    if (!(distortion <= allowance)) {
        refuse_distortion(linear);
    }
    if (std::abs(std::abs(scale) - 1) <= (is_precise ? allowance : allowance / 2)) {
        scale = std::copysign(1.0, scale);
    }
    return {is_precise ? scaled_rows(linear, 1 / scale) : nearest, shift, scale};
}

} // namespace clbuf::mesh
