#include "weld.hpp"

#include "index_table.hpp"
#include "primitives.hpp"

#include <numeric>

namespace clbuf::mesh::detail {
namespace {

double default_weld_tolerance(const Mesh& mesh, const Bounds& box) {
    constexpr std::size_t samples = 255;
    std::vector<double> edges;
    for (std::size_t t = 0; t < mesh.triangles.size(); t += mesh.triangles.size() / samples + 1) {
        const Triangle& corners = mesh.triangles[t];
        edges.push_back(length(minus(mesh.vertices[corners[0]], mesh.vertices[corners[1]])));
    }
    const auto median = edges.begin() + std::ssize(edges) / 2;
    std::nth_element(edges.begin(), median, edges.end());
    return std::min(1e-6 * box.diagonal(), 1e-3 * *median);
}

} // namespace

std::vector<std::uint32_t> weld_groups(const Mesh& mesh, std::span<const std::uint32_t> seam,
                                       std::optional<double> wanted) {
    std::vector<std::uint32_t> first_of(mesh.vertices.size());
    std::iota(first_of.begin(), first_of.end(), 0);
    const Bounds box = bounds(mesh);
    const double tolerance = wanted ? *wanted : default_weld_tolerance(mesh, box);
    // Cells much wider than the tolerance: most searches stay within one, and none holds many groups.
    const double cell_size = std::max(8 * tolerance, 1e-15 * box.diagonal());
    const auto cell_of = [&](const Point& p, double shift) {
        IndexTable::Key cell{};
        for (std::size_t axis = 0; axis < 3 && std::isnormal(cell_size) && std::isfinite(box.diagonal()); ++axis) {
            cell[axis] = static_cast<std::uint64_t>((p[axis] - box.min[axis] + shift) / cell_size + 1.5);
        }
        return cell;
    };

    IndexTable table(seam.size());
    std::vector<std::uint32_t> firsts;
    for (const std::uint32_t vertex : seam) {
        const Point& p = mesh.vertices[vertex];
        const auto is_near = [&](std::uint32_t group) {
            return length(minus(mesh.vertices[firsts[group]], p)) <= tolerance;
        };
        const auto low = cell_of(p, -tolerance);
        const auto high = cell_of(p, tolerance);
        std::uint32_t group = IndexTable::none;
        for (auto x = low[0]; x <= high[0]; ++x) {
            for (auto y = low[1]; y <= high[1]; ++y) {
                for (auto z = low[2]; z <= high[2]; ++z) {
                    group = std::min(group, table.find({x, y, z}, is_near));
                }
            }
        }
        if (group == IndexTable::none) {
            table.add(cell_of(p, 0));
            firsts.push_back(vertex);
        } else {
            first_of[vertex] = firsts[group];
        }
    }
    return first_of;
}

} // namespace clbuf::mesh::detail
