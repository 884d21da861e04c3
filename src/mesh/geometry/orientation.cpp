#include <clbuf/mesh/topology.hpp>

#include "primitives.hpp"

namespace clbuf::mesh {

namespace {

/// The side across from `side` if exactly two triangles share that edge, or else `open`.
std::uint32_t manifold_partner(const Topology& links, std::uint32_t side) {
    const std::uint32_t other = links.across[side];
    return other != Topology::open && links.across[other] == side ? other : Topology::open;
}

/// Triangles that agree run along their common edge in opposite directions.
bool sides_disagree(const Topology& links, std::uint32_t side, std::uint32_t other) {
    return links.triangles[side / 3][side % 3] == links.triangles[other / 3][other % 3];
}

double twice_area(const Mesh& mesh, std::uint32_t triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    return detail::length(detail::area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
}

/// Marks the triangles that face the other way from most of their connected part's area.
std::vector<bool> stray_triangles(const Mesh& mesh, const Topology& links) {
    std::vector<bool> is_stray(mesh.triangles.size());
    std::vector<bool> is_seen(mesh.triangles.size());
    std::vector<std::uint32_t> part;
    for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
        if (is_seen[seed]) {
            continue;
        }
        is_seen[seed] = true;
        part.assign(1, seed);
        double lead = 0;
        for (std::size_t i = 0; i < part.size(); ++i) {
            const std::uint32_t triangle = part[i];
            lead += (is_stray[triangle] ? -1 : 1) * twice_area(mesh, triangle);
            for (std::uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
                if (const auto other = manifold_partner(links, side); other != Topology::open && !is_seen[other / 3]) {
                    is_seen[other / 3] = true;
                    is_stray[other / 3] = is_stray[triangle] != sides_disagree(links, side, other);
                    part.push_back(other / 3);
                }
            }
        }
        for (std::size_t i = 0; lead < 0 && i < part.size(); ++i) {
            is_stray[part[i]].flip();
        }
    }
    return is_stray;
}

bool is_inside_out(const Mesh& mesh, const Topology& links) {
    if (links.boundary_edges > 0 || mesh.triangles.empty()) {
        return false;
    }
    const Point& apex = mesh.vertices[mesh.triangles[0][0]];
    double volume = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        const Point normal = detail::area_normal(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
        volume += detail::dot(normal, detail::minus(mesh.vertices[a], apex));
    }
    return volume < 0;
}

} // namespace

Mesh oriented(Mesh mesh) {
    const Topology links = topology(mesh);
    const auto turn = [](Triangle& triangle) { std::swap(triangle[1], triangle[2]); };
    const std::vector<bool> is_stray = stray_triangles(mesh, links);
    for (std::size_t t = 0; t < is_stray.size(); ++t) {
        if (is_stray[t]) {
            turn(mesh.triangles[t]);
        }
    }
    if (is_inside_out(mesh, links)) {
        std::for_each(mesh.triangles.begin(), mesh.triangles.end(), turn);
    }
    return mesh;
}

bool is_oriented(const Mesh& mesh, const Topology& topology) {
    for (std::uint32_t side = 0; side < topology.across.size(); ++side) {
        const std::uint32_t other = manifold_partner(topology, side);
        if (other != Topology::open && sides_disagree(topology, side, other)) {
            return false;
        }
    }
    return !is_inside_out(mesh, topology);
}

} // namespace clbuf::mesh
