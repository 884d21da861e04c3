#pragma once

#include "launch.hpp"

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

/// How a mesh's triangles join, and what was met on the way.
struct Links {
    /// Empty if no vertex was welded.
    BufferGPU<std::uint32_t> welded_triangles;
    Neighbours neighbours;
    /// Whether any side names one that does not name it back.
    bool is_irregular = false;
    /// Whether vertices were welded across a gap, through which a ray can still slip.
    bool has_cracks = false;
};

/// Welds the vertices that coincide, and those on open edges within `tolerance`, then pairs the sides.
Links link_triangles(const DeviceMesh& mesh, double tolerance);

} // namespace clbuf::mesh::detail
