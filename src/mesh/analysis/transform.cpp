#include <clbuf/mesh/transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clbuf::mesh {

Transform Transform::inverse() const {
    Transform result{.scale = 1 / scale};
    for (std::size_t row = 0; row < 3; ++row) {
        result.rotation[row] = {rotation[0][row], rotation[1][row], rotation[2][row]};
    }
    result.translation = result({-translation[0], -translation[1], -translation[2]});
    return result;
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

Mesh transformed(Mesh mesh, const Transform& transform) {
    std::transform(mesh.vertices.begin(), mesh.vertices.end(), mesh.vertices.begin(), transform);
    return mesh;
}

} // namespace clbuf::mesh
