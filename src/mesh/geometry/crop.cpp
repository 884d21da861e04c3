#include <clbuf/mesh/crop.hpp>

#include "primitives.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {

Mesh cropped(Mesh mesh, const Bounds& box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!(box.min[axis] <= box.max[axis])) {
            throw ArgumentError(fmt::format("a box cannot run from {} to {} in {}: the lower side comes first",
                                            box.min[axis], box.max[axis], "xyz"[axis]));
        }
    }
    const auto is_outside = [&](const Point& p) {
        const auto is_within = [&](std::size_t axis) { return p[axis] >= box.min[axis] && p[axis] <= box.max[axis]; };
        return !(detail::is_finite(p) && is_within(0) && is_within(1) && is_within(2));
    };
    if (mesh.triangles.empty()) {
        std::erase_if(mesh.vertices, is_outside);
        return mesh;
    }
    detail::check_indices(mesh);
    std::erase_if(mesh.triangles, [&](const Triangle& corners) {
        return std::ranges::any_of(corners, [&](std::uint32_t vertex) { return is_outside(mesh.vertices[vertex]); });
    });
    if (mesh.triangles.empty()) {
        return {};
    }
    const std::vector<std::uint32_t> kept = used_vertices(mesh);
    std::vector<std::uint32_t> new_numbers(mesh.vertices.size());
    for (std::uint32_t number = 0; number < kept.size(); ++number) {
        new_numbers[kept[number]] = number;
    }
    for (Triangle& corners : mesh.triangles) {
        corners = {new_numbers[corners[0]], new_numbers[corners[1]], new_numbers[corners[2]]};
    }
    return {detail::gathered(mesh.vertices, kept), std::move(mesh.triangles)};
}

} // namespace clbuf::mesh
