#pragma once

// A DeviceMesh's topology, brought back to the host. To ask a mesh for more than one thing, make the DeviceMesh.

#include <clbuf/export.hpp>
#include <clbuf/mesh/device_mesh.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace clbuf::mesh {

/// A host copy of a mesh's welded triangles and its Neighbours.
struct Topology {
    static constexpr std::uint32_t open = Neighbours::open;

    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> across;
    std::vector<std::uint8_t> on_boundary;
    std::size_t boundary_edges = 0;
};

/// Finds each triangle's neighbours, after closing seams. `tolerance` is DeviceMeshOptions::weld_tolerance.
CLBUF_MESH_API Topology topology(const Context& context, const Mesh& mesh, std::optional<double> tolerance = {});

/// The mesh with its seams closed as by `topology`, and without unused vertices. The rest keep their order.
CLBUF_MESH_API Mesh welded(const Context& context, Mesh mesh, std::optional<double> tolerance = {});

/// The mesh with its triangles turned to face outwards, body by body, as Orientation::facing says.
CLBUF_MESH_API Mesh oriented(const Context& context, Mesh mesh);

/// Whether `oriented` would turn no triangle.
CLBUF_MESH_API bool is_oriented(const Context& context, const Mesh& mesh);

// For a program that has no context. Each call opens one on the default device, and builds its kernels there.

CLBUF_MESH_API Topology topology(const Mesh& mesh, std::optional<double> tolerance = {});
CLBUF_MESH_API Mesh welded(Mesh mesh, std::optional<double> tolerance = {});
CLBUF_MESH_API Mesh oriented(Mesh mesh);

} // namespace clbuf::mesh
