#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/monitor.hpp>

#include <array>
#include <optional>

namespace clbuf::mesh {

struct CurvatureOptions {
    /// Each vertex's curvature is that of the surface within this distance of it. By default it is the least radius
    /// that quiets the mesh's noise, and it widens at rims and where vertices are sparse.
    std::optional<double> radius;
};

/// How the surface bends at one vertex: by 1 / R on a ball of radius R, and by less than zero in a hollow.
/// All is NaN where the vertex is missing or unused, or has too few neighbours.
struct VertexCurvature {
    float mean;
    float gaussian;
    /// The principal curvatures, with `k1 >= k2`.
    float k1;
    float k2;
    /// The unit tangents along which they are measured. Their cross product is the outward normal.
    std::array<float, 3> direction1;
    std::array<float, 3> direction2;
};

struct Curvature {
    /// As it was given or chosen.
    double radius = 0;
    BufferGPU<VertexCurvature> vertices;
};

/// Fits a curved patch around each vertex of a mesh or a point cloud. Throws `ArgumentError` for a radius that is not
/// positive, or if no vertex has enough neighbours.
CLBUF_MESH_API Curvature curvature(const DeviceMesh& mesh, const CurvatureOptions& options = {},
                                   const Monitor& monitor = {});

} // namespace clbuf::mesh
