#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace clbuf::mesh {

/// How a mesh's triangles join. Side `3 * t + k` runs from corner `k` of triangle `t` to its next corner.
struct Topology {
    /// In `across`: no other triangle shares the side.
    static constexpr std::uint32_t open = 0xffffffff;

    /// The mesh's triangles, with each welded vertex replaced by the first of its group.
    std::vector<Triangle> triangles;
    /// For each side, a side of another triangle on the same edge, or `open`.
    std::vector<std::uint32_t> across;
    /// For each vertex, 1 if an open edge ends there.
    std::vector<std::uint8_t> on_boundary;
    /// The number of edges with only one triangle: zero for a closed mesh.
    std::size_t boundary_edges = 0;
};

/// Finds each triangle's neighbours, after closing seams: vertices on open or zero-length edges count as one if they
/// lie within `tolerance`. The default is a millionth of the diagonal, and at most a thousandth of a typical edge.
Topology topology(const Mesh& mesh, std::optional<double> tolerance = {});

/// Finds only the boundary, several times sooner: a side that is not open may lead back to itself.
Topology boundary_topology(const Mesh& mesh, std::optional<double> tolerance = {});

/// The mesh with its open seams closed as by `topology`, and without unused vertices. The rest keep their order.
Mesh welded(Mesh mesh, std::optional<double> tolerance = {});

/// The mesh with stray triangles turned to face the same way as most of their connected part, and with all of them
/// turned if the mesh is closed and inside out.
Mesh oriented(Mesh mesh);

/// Whether `oriented` would leave the mesh as it is. It needs the result of `topology`, not `boundary_topology`.
bool is_oriented(const Mesh& mesh, const Topology& topology);

} // namespace clbuf::mesh
