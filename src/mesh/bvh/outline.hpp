#pragma once

#include "programs.hpp"

#include <clbuf/buffer.hpp>

#include <cstdint>
#include <vector>

namespace clbuf::mesh::bvh {

/// A mesh or a cloud on the device.
struct MeshView {
    BufferView<const float> vertices;
    BufferView<const std::uint32_t> triangles;
    Leaves leaves;

    /// Its triangles, or its points.
    std::size_t count() const { return leaves == Leaves::points ? vertices.count() : triangles.count(); }
};

/// A tree without its boxes and corners.
struct Outline {
    BufferGPU<std::uint32_t> order; ///< The triangles' indices, leaf by leaf.
    BufferGPU<std::uint32_t> links; ///< Each node's children, level by level. It has room to spare.
    std::vector<std::uint32_t> level_sizes;
};

/// Sorts a mesh's triangles and groups them into nodes. `report` holds its core, and `missing` is how many points are
/// not finite. Waits for the device.
Outline make_outline(const MeshView& mesh, std::size_t missing, BufferGPU<Report>& report);

} // namespace clbuf::mesh::bvh
