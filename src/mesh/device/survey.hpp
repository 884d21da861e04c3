#pragma once

#include "launch.hpp"

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

/// A box as the kernels take it.
struct Fence {
    explicit Fence(const Bounds& box);

    std::array<float, 3> low;
    std::array<float, 3> high;
};

/// How many vertices are enough to tell a mesh's strays from its core.
constexpr std::size_t survey_samples = 8192;

/// The box around a sample of finite points, without the outermost 1.5% on each side. Empty samples give a point.
Bounds trimmed_bounds(std::vector<Point> sample);

/// Where a mesh lies.
struct Survey {
    std::size_t used_vertices = 0;
    Bounds bounds;
    Bounds core_bounds;
    /// The median length of a sample of the edges, to within a factor of 2.
    double typical_edge = 0;
};

/// Flags the vertices that a triangle uses, or none for a point cloud. Throws for an index out of range.
BufferGPU<std::uint8_t> mark_used(const In<std::uint32_t>& triangles, std::size_t vertex_count);

/// Throws for a vertex in use that is not finite.
Survey survey(const DeviceMesh& mesh);

/// See DeviceMeshOptions::weld_tolerance.
inline double default_weld_tolerance(const Survey& survey) {
    return std::min(1e-6 * survey.core_bounds.diagonal(), 1e-3 * survey.typical_edge);
}

/// Up to `count` finite vertices in use, spread evenly over the corners of the triangles or the points of a cloud.
std::vector<Point> sample_vertices(const DeviceMesh& mesh, std::size_t count);

/// A power of two that keeps the areas of both the core and the strays within a float's range, when lengths are
/// multiplied by it.
float area_scale(const Bounds& core, const Bounds& whole);

} // namespace clbuf::mesh::detail
