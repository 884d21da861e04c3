#include "region.hpp"

#include "../device/upload.hpp"
#include "../geometry/primitives.hpp"

#include <numeric>
#include <unordered_map>

namespace clbuf::mesh::detail {
namespace {

/// The `triangles` over `vertices`, with those renumbered in the order first met.
Region region_of(std::span<const Point> vertices, std::vector<Triangle> triangles) {
    Region region;
    std::vector<std::uint32_t> numbers(vertices.size(), Region::added);
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& vertex : triangle) {
            if (numbers[vertex] == Region::added) {
                numbers[vertex] = static_cast<std::uint32_t>(region.mesh.vertices.size());
                region.mesh.vertices.push_back(vertices[vertex]);
                region.vertex_numbers.push_back(vertex);
            }
            vertex = numbers[vertex];
        }
    }
    region.mesh.triangles = std::move(triangles);
    return region;
}

/// The mesh with one vertex for each cell, at the mean of those in it.
Mesh clustered(const Mesh& mesh, const Point& corner, double cell_size) {
    using Cell = std::array<double, 3>;
    const auto hash = [](const Cell& cell) {
        return std::hash<std::string_view>()({reinterpret_cast<const char*>(cell.data()), sizeof cell});
    };
    std::unordered_map<Cell, std::uint32_t, decltype(hash)> cells;
    Mesh result;
    std::vector<double> members;
    std::vector<std::uint32_t> cell_of;
    for (const Point& vertex : mesh.vertices) {
        Cell cell = minus(vertex, corner);
        std::ranges::transform(cell, cell.begin(), [&](double x) { return std::floor(x / cell_size) + 0.5; });
        const std::uint32_t number = cells.emplace(cell, members.size()).first->second;
        result.vertices.resize(cells.size(), vertex);
        members.resize(cells.size());
        Point& mean = result.vertices[number];
        mean = plus(mean, times(minus(vertex, mean), 1 / ++members[number]));
        cell_of.push_back(number);
    }
    for (const auto [a, b, c] : mesh.triangles) {
        if (cell_of[a] != cell_of[b] && cell_of[b] != cell_of[c] && cell_of[c] != cell_of[a]) {
            result.triangles.push_back({cell_of[a], cell_of[b], cell_of[c]});
        }
    }
    return result;
}

} // namespace

Region whole_region(const Mesh& mesh) {
    if (!mesh.triangles.empty()) {
        return region_of(mesh.vertices, whole_triangles(mesh));
    }
    const std::vector<std::uint32_t> used = used_vertices(mesh);
    return {{.vertices = gathered(mesh.vertices, used)}, used};
}

Region subregion(const Region& region, std::span<const std::uint32_t> items) {
    if (region.mesh.triangles.empty()) {
        return {{.vertices = gathered(region.mesh.vertices, items)}, gathered(region.vertex_numbers, items)};
    }
    Region part = region_of(region.mesh.vertices, gathered(region.mesh.triangles, items));
    part.vertex_numbers = gathered(region.vertex_numbers, part.vertex_numbers);
    return part;
}

Bounds item_bounds(const Mesh& mesh, std::uint32_t item) {
    const auto [a, b, c] = mesh.triangles.empty() ? Triangle{item, item, item} : mesh.triangles[item];
    return including(including({mesh.vertices[a], mesh.vertices[a]}, mesh.vertices[b]), mesh.vertices[c]);
}

std::array<std::vector<std::uint32_t>, 2> halves(const Mesh& mesh, std::span<const std::uint32_t> items) {
    // The centre of its box keeps a triangle with its duplicates, even if their quad was cut the other way.
    const auto centre = [&](std::uint32_t item) { return item_bounds(mesh, item).centre(); };
    Bounds box{centre(items.front()), centre(items.front())};
    for (const std::uint32_t item : items) {
        box = including(box, centre(item));
    }
    const Point extent = minus(box.max, box.min);
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(extent) - extent.begin());
    const double middle = box.centre()[axis];
    const bool has_width = middle > box.min[axis];
    std::array<std::vector<std::uint32_t>, 2> parts;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const bool is_high = has_width ? centre(items[i])[axis] >= middle : 2 * i >= items.size();
        parts[is_high ? 1 : 0].push_back(items[i]);
    }
    return parts;
}

void bisect_long_triangles(Region& region, double length) {
    std::vector<Point>& vertices = region.mesh.vertices;
    std::vector<Triangle> triangles;
    for (Triangle corners : region.mesh.triangles) {
        const auto side = [&](std::size_t k) {
            return detail::length(minus(vertices[corners[(k + 1) % 3]], vertices[corners[k]]));
        };
        const std::array sides{side(0), side(1), side(2)};
        if (const auto* const longest = std::max_element(sides.begin(), sides.end()); *longest > length) {
            std::rotate(corners.begin(), corners.begin() + (longest - sides.begin()), corners.end());
            const auto middle = static_cast<std::uint32_t>(vertices.size());
            vertices.push_back(times(plus(vertices[corners[0]], vertices[corners[1]]), 0.5));
            region.vertex_numbers.push_back(Region::added);
            triangles.push_back({corners[0], middle, corners[2]});
            corners[0] = middle;
        }
        triangles.push_back(corners);
    }
    region.mesh.triangles = std::move(triangles);
}

Mesh thinned(const Region& whole) {
    std::vector<std::uint32_t> items;
    for (std::size_t item = 0; item < whole.size(); item += whole.size() / 1021 + 1) {
        items.push_back(static_cast<std::uint32_t>(item));
    }
    return subregion(whole, items).mesh;
}

Mesh simplified(const Mesh& mesh, std::size_t most) {
    const Region whole = whole_region(mesh);
    const Bounds box = rough_bounds(whole.mesh);
    Region result = whole;
    for (double cell_size = box.diagonal() / std::sqrt(4.0 * static_cast<double>(most));
         result.size() > most && std::isnormal(cell_size); cell_size *= 1.3) {
        result.mesh = clustered(whole.mesh, box.min, cell_size);
    }
    return std::move(result.mesh);
}

std::vector<std::uint32_t> all_items(std::size_t count) {
    std::vector<std::uint32_t> items(count);
    std::iota(items.begin(), items.end(), 0);
    return items;
}

} // namespace clbuf::mesh::detail
