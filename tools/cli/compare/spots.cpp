#include "spots.hpp"

#include "camera.hpp"
#include "vectors.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace clbuf::cli {

void add_even_spots(Spots& spots, const mesh::Mesh& mesh, const mesh::Bounds& core) {
    using namespace vectors;
    constexpr double count = 1 << 16;
    std::vector<float> areas(mesh.triangles.size());
    const double unit_area = core.diagonal() * core.diagonal();
    std::ranges::transform(mesh.triangles, areas.begin(), [&](const mesh::Triangle& corners) {
        return has_stray(mesh, corners, core) ? 0 : static_cast<float>(length(area_normal(mesh, corners)) / unit_area);
    });
    const double stride = std::accumulate(areas.begin(), areas.end(), 0.0) / count;
    double ahead = stride / 2;
    double across = 0;
    for (std::uint32_t triangle = 0; triangle < areas.size() && stride > 0; ++triangle) {
        const auto [a, b, c] = mesh.triangles[triangle];
        while (ahead < areas[triangle]) {
            // Steps of the golden ratio across the triangle make a lattice of the spots that share it.
            across = std::fmod(across + std::numbers::phi, 1);
            const Point base = mesh.vertices[b] + across * (mesh.vertices[c] - mesh.vertices[b]);
            spots.positions.push_back(mesh.vertices[a] +
                                      std::sqrt(ahead / areas[triangle]) * (base - mesh.vertices[a]));
            spots.triangles.push_back(triangle);
            ahead += stride;
        }
        ahead -= areas[triangle];
    }
}

SpotValues blended(const Spots& spots, const mesh::Mesh& mesh, const Shown& of_vertices) {
    using namespace vectors;
    SpotValues found;
    for (std::size_t i = 0; i < spots.positions.size(); ++i) {
        const mesh::Triangle& corners = mesh.triangles[spots.triangles[i]];
        const auto offset = [&](std::size_t k) { return mesh.vertices[corners[k % 3]] - spots.positions[i]; };
        Point weights{};
        double sum = 0;
        double total = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            weights[k] = length(cross(offset(k + 1), offset(k + 2)));
            if (of_vertices.counts(corners[k])) {
                sum += weights[k] * of_vertices.values[corners[k]];
                total += weights[k];
            }
        }
        found.values.push_back(static_cast<float>(sum / total));
        found.is_left_out.push_back(
            of_vertices.counts(corners[std::ranges::max_element(weights) - weights.begin()]) ? 0 : 1);
    }
    return found;
}

} // namespace clbuf::cli
