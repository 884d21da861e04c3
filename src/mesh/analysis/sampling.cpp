#include "sampling.hpp"

#include "../io/primitives.hpp"

namespace clbuf::mesh::detail {

namespace {

/// A low-discrepancy sequence in the unit cube: multiples of three independent irrational numbers, modulo 1.
Point spread_evenly(std::size_t index) {
    Point point{0.6180339887498949, 0.4142135623730951, 0.7320508075688772};
    for (double& value : point) {
        value = 0.5 + value * static_cast<double>(index);
        value -= static_cast<double>(static_cast<std::size_t>(value));
    }
    return point;
}

} // namespace

std::vector<Point> sample_surface(const Mesh& mesh, std::size_t count) {
    std::vector<double> area_up_to;
    area_up_to.reserve(mesh.triangles.size());
    double total = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        total += length(area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
        area_up_to.push_back(total);
    }
    const auto vertices = total > 0 ? std::vector<std::uint32_t>() : used_vertices(mesh);

    std::vector<Point> samples(count);
    for (std::size_t i = 0; i < count; ++i) {
        auto [choice, u, v] = spread_evenly(i);
        if (!vertices.empty()) {
            samples[i] =
                mesh.vertices[vertices[static_cast<std::size_t>(choice * static_cast<double>(vertices.size()))]];
            continue;
        }
        const auto chosen = std::lower_bound(area_up_to.begin(), area_up_to.end(), choice * total);
        const auto [a, b, c] = mesh.triangles[chosen - area_up_to.begin()];
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double start = mesh.vertices[a][axis];
            samples[i][axis] = start + u * (mesh.vertices[b][axis] - start) + v * (mesh.vertices[c][axis] - start);
        }
    }
    return samples;
}

} // namespace clbuf::mesh::detail
