#include "sampling.hpp"

#include "../geometry/primitives.hpp"

#include <numbers>
#include <numeric>

namespace clbuf::mesh::detail {
namespace {

/// The triangles at `count` even steps through the mesh's area. Empty if it has none.
std::vector<std::uint32_t> triangles_by_area(const Mesh& mesh, std::size_t count) {
    std::vector<double> area_up_to;
    area_up_to.reserve(mesh.triangles.size());
    double total = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        total += length(area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
        area_up_to.push_back(total);
    }
    std::vector<std::uint32_t> chosen(total > 0 ? count : 0);
    std::uint32_t triangle = 0;
    for (std::size_t step = 0; step < chosen.size(); ++step) {
        const double wanted = total * ((static_cast<double>(step) + 0.5) / static_cast<double>(count));
        while (area_up_to[triangle] < wanted) {
            ++triangle;
        }
        chosen[step] = triangle;
    }
    return chosen;
}

/// The `index`-th point of a low-discrepancy sequence over a triangle.
Point point_on(const Mesh& mesh, const Triangle& triangle, std::size_t index) {
    const auto fraction_of = [&](double irrational) {
        const double multiple = 0.5 + irrational * static_cast<double>(index);
        return multiple - static_cast<double>(static_cast<std::size_t>(multiple));
    };
    const double u = fraction_of(std::numbers::sqrt2);
    const double v = fraction_of(std::numbers::sqrt3);
    // The half of the unit square that lies outside the triangle is folded back in.
    const double fold = u + v > 1 ? 1 : 0;
    Point point = mesh.vertices[triangle[0]];
    const Point ab = minus(mesh.vertices[triangle[1]], point);
    const Point ac = minus(mesh.vertices[triangle[2]], point);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        point[axis] += std::abs(fold - u) * ab[axis] + std::abs(fold - v) * ac[axis];
    }
    return point;
}

} // namespace

std::vector<Point> sample_surface(const Mesh& mesh, std::size_t count) {
    const auto triangles = triangles_by_area(mesh, count);
    const auto vertices = triangles.empty() ? used_vertices(mesh) : std::vector<std::uint32_t>();
    // A stride at the golden section visits every step once, and spreads each prefix evenly.
    auto stride = static_cast<std::size_t>(static_cast<double>(count) / std::numbers::phi);
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    std::vector<Point> samples(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t step = i * stride % count;
        samples[i] = triangles.empty() ? mesh.vertices[vertices[step * vertices.size() / count]]
                                       : point_on(mesh, mesh.triangles[triangles[step]], i);
    }
    return samples;
}

} // namespace clbuf::mesh::detail
