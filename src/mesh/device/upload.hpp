#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/mesh/geometry.hpp>

namespace clbuf::mesh::detail {

/// The box around most of a mesh, from a sample of its vertices. Strays and missing vertices do not move it.
Bounds rough_bounds(const Mesh& mesh);

/// A round point near the middle of a box. Meshes in about the same place mostly get the same one, and then share
/// their coordinates exactly; so does a mesh near zero with its file.
Point round_origin(const Bounds& box);

/// A mesh in floats, without the triangles that have a missing corner.
struct Uploaded {
    BufferGPU<float> positions;
    BufferGPU<std::uint32_t> triangles;
    std::size_t missing_vertices = 0;
};

/// Throws for a mesh whose distances floats cannot hold.
Uploaded upload(const Context& context, const Mesh& mesh, const Point& origin);

} // namespace clbuf::mesh::detail
