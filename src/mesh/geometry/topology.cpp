#include <clbuf/mesh/topology.hpp>

#include "huge_pages.hpp"
#include "index_table.hpp"
#include "primitives.hpp"
#include "weld.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <numeric>
#include <unordered_map>
#include <utility>

namespace clbuf::mesh {

namespace {

using detail::weld_groups;

struct Side {
    std::uint32_t lower_vertex;
    std::uint32_t higher_vertex;
    std::uint32_t number;
};

/// Calls `visit` for the sides of the triangles that are, or are not, collapsed.
template <class Visit>
void for_each_side(const std::vector<Triangle>& triangles, bool collapsed, Visit visit) {
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
        if (const Triangle corners = triangles[t]; detail::is_collapsed(corners) == collapsed) {
            const auto visit_side = [&](std::uint32_t k, std::uint32_t a, std::uint32_t b) {
                const std::uint32_t lower = std::min(a, b);
                visit(Side{lower, a ^ b ^ lower, 3 * t + k});
            };
            visit_side(0, corners[0], corners[1]);
            visit_side(1, corners[1], corners[2]);
            visit_side(2, corners[2], corners[0]);
        }
    }
}

/// The sides of the triangles that are not collapsed, by their lower vertex.
std::vector<Side> sorted_sides(const std::vector<Triangle>& triangles, std::size_t vertex_count) {
    std::vector<std::uint32_t> ends(vertex_count + 1, 0);
    for_each_side(triangles, false, [&](Side side) { ++ends[side.lower_vertex]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Side> sides;
    detail::reserve_to_fill(sides, ends.back());
    sides.resize(ends.back());
    for_each_side(triangles, false, [&](Side side) { sides[--ends[side.lower_vertex]] = side; });
    return sides;
}

/// A collapsed triangle closes no edge, but a point on it needs a way to the real triangles there.
void link_collapsed_sides(Topology& result, std::span<const Side> real_sides) {
    std::vector<Side> collapsed;
    std::vector<bool> has_collapsed(result.on_boundary.size());
    for_each_side(result.triangles, true, [&](Side side) {
        collapsed.push_back(side);
        has_collapsed[side.lower_vertex] = true;
    });
    const auto edge_of = [](Side side) { return std::uint64_t{side.lower_vertex} << 32 | side.higher_vertex; };
    std::unordered_map<std::uint64_t, std::uint32_t> side_on;
    for (const Side side : collapsed.empty() ? real_sides.first(0) : real_sides) {
        if (has_collapsed[side.lower_vertex]) {
            side_on.emplace(edge_of(side), side.number);
        }
    }
    for (const Side side : collapsed) {
        result.across[side.number] = side_on.emplace(edge_of(side), Topology::open).first->second;
    }
}

/// Fills in the rest of a topology from its triangles, in linear time.
void link_sides(Topology& result, std::size_t vertex_count) {
    const std::vector<Side> sides = sorted_sides(result.triangles, vertex_count);
    std::vector<std::uint32_t>& across = result.across;
    detail::reserve_to_fill(across, 3 * result.triangles.size());
    across.assign(3 * result.triangles.size(), Topology::open);

    // The sides on one edge form a ring. A side joins that of the latest side with the same two vertices.
    std::vector<Side> latest(vertex_count, {.lower_vertex = Topology::open});
    for (const Side side : sides) {
        const Side other = std::exchange(latest[side.higher_vertex], side);
        // Arithmetic, since a branch here goes either way at random.
        const std::uint32_t joins = other.lower_vertex == side.lower_vertex ? 1 : 0;
        across[side.number] = side.number;
        std::swap(across[side.number], across[side.number + joins * (other.number - side.number)]);
    }

    result.on_boundary.assign(vertex_count, 0);
    result.boundary_edges = 0;
    for (std::uint32_t side = 0; side < across.size(); ++side) {
        if (across[side] == side) {
            const Triangle& corners = result.triangles[side / 3];
            result.on_boundary[corners[side % 3]] = result.on_boundary[corners[(side + 1) % 3]] = 1;
            across[side] = Topology::open;
            ++result.boundary_edges;
        }
    }
    link_collapsed_sides(result, sides);
}

/// The vertices on open edges and on edges without length. Welding others could only join separate sheets.
std::vector<std::uint32_t> seam_vertices(const Mesh& mesh, std::vector<std::uint8_t> on_seam) {
    for_each_side(mesh.triangles, false, [&](Side side) {
        if (mesh.vertices[side.lower_vertex] == mesh.vertices[side.higher_vertex]) {
            on_seam[side.lower_vertex] = on_seam[side.higher_vertex] = 1;
        }
    });
    return detail::marked_indices(on_seam);
}

/// True if any index changed.
bool renumber(std::vector<Triangle>& triangles, const std::vector<std::uint32_t>& new_index) {
    bool changed = false;
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& vertex : triangle) {
            changed |= new_index[vertex] != vertex;
            vertex = new_index[vertex];
        }
    }
    return changed;
}

/// Marks the ends of the edges that have an odd number of triangles, which include the open ones: around any other
/// vertex each neighbour comes up an even number of times, and their hashes cancel.
std::vector<std::uint8_t> odd_edge_ends(const Mesh& mesh) {
    std::vector<std::uint64_t> sums(mesh.vertices.size());
    for (const auto [a, b, c] : mesh.triangles) {
        const std::array hashes{detail::scrambled(a), detail::scrambled(b), detail::scrambled(c)};
        sums[a] ^= hashes[1] ^ hashes[2];
        sums[b] ^= hashes[2] ^ hashes[0];
        sums[c] ^= hashes[0] ^ hashes[1];
    }
    std::vector<std::uint8_t> is_end(sums.size());
    std::transform(sums.begin(), sums.end(), is_end.begin(), [](std::uint64_t sum) { return sum != 0; });
    return is_end;
}

void validate_weld(const Mesh& mesh, std::optional<double> tolerance) {
    validate(mesh);
    if (tolerance && !(*tolerance >= 0 && std::isfinite(*tolerance))) {
        throw ArgumentError(fmt::format("the weld tolerance {} must be finite and not negative", *tolerance));
    }
}

} // namespace

Topology boundary_topology(const Mesh& mesh, std::optional<double> tolerance) {
    validate_weld(mesh, tolerance);
    Topology result{mesh.triangles, std::vector<std::uint32_t>(3 * mesh.triangles.size()),
                    std::vector<std::uint8_t>(mesh.vertices.size())};
    std::iota(result.across.begin(), result.across.end(), 0);
    const std::vector<std::uint8_t> is_end = odd_edge_ends(mesh);
    const std::vector<std::uint32_t> seam = detail::marked_indices(is_end);
    if (seam.empty()) {
        return result;
    }
    renumber(result.triangles, weld_groups(mesh, seam, tolerance));

    // Every triangle on an edge between two such vertices is in the strip, so there it tells the truth.
    Topology strip;
    std::vector<std::uint32_t> strip_sources;
    for (std::uint32_t t = 0; t < result.triangles.size(); ++t) {
        if (const auto [a, b, c] = result.triangles[t]; is_end[a] + is_end[b] + is_end[c] >= 2) {
            strip.triangles.push_back({a, b, c});
            strip_sources.push_back(t);
        }
    }
    link_sides(strip, mesh.vertices.size());
    const auto in_mesh = [&](std::uint32_t side) { return 3 * strip_sources[side / 3] + side % 3; };
    for_each_side(strip.triangles, true, [&](Side side) {
        if (const std::uint32_t real = strip.across[side.number]; real != Topology::open) {
            result.across[in_mesh(side.number)] = in_mesh(real);
        }
    });
    for_each_side(strip.triangles, false, [&](Side side) {
        const auto [from, to, number] = side;
        if (strip.across[number] == Topology::open && is_end[from] != 0 && is_end[to] != 0) {
            result.across[in_mesh(number)] = Topology::open;
            result.on_boundary[from] = result.on_boundary[to] = 1;
            ++result.boundary_edges;
        }
    });
    return result;
}

Topology topology(const Mesh& mesh, std::optional<double> tolerance) {
    validate_weld(mesh, tolerance);
    Topology result{.triangles = mesh.triangles};
    link_sides(result, mesh.vertices.size());
    const auto seam = seam_vertices(mesh, result.on_boundary);
    if (!seam.empty() && renumber(result.triangles, weld_groups(mesh, seam, tolerance))) {
        link_sides(result, mesh.vertices.size());
    }
    return result;
}

Mesh welded(Mesh mesh, std::optional<double> tolerance) {
    mesh.triangles = boundary_topology(mesh, tolerance).triangles;
    std::vector<std::uint32_t> new_index(mesh.vertices.size());
    std::uint32_t count = 0;
    for (const std::uint32_t vertex : used_vertices(mesh)) {
        mesh.vertices[count] = mesh.vertices[vertex];
        new_index[vertex] = count++;
    }
    mesh.vertices.resize(count);
    renumber(mesh.triangles, new_index);
    return mesh;
}

} // namespace clbuf::mesh
