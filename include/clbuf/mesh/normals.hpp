#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/export.hpp>
#include <clbuf/mesh/monitor.hpp>

#include <cstddef>
#include <cstdint>

namespace clbuf::mesh {

/// Resizes `normals` and gives each vertex the unit sum of its triangles' normals, weighted by their angles there.
/// A vertex with no area around it gets zero. All three have element size 3. Waits, to check the indices.
CLBUF_MESH_API void vertex_normals(const BufferView<const float>& vertices,
                                   const BufferView<const std::uint32_t>& triangles, BufferGPU<float>& normals);

/// How to estimate a point cloud's normals.
struct NormalOptions {
    /// Each normal is that of the plane that best fits this many nearest points, the point itself among them. Where
    /// those form a mere row, as on a scanner's line, points up to 16 times as far away join them. Points that repeat,
    /// exactly or with a scanner's jitter, count once.
    std::size_t neighbours = 16;
    /// Makes neighbouring normals face the same side, and that the outside. Without it, each may face either way.
    bool oriented = true;
    Monitor monitor;
};

/// Resizes `normals` and gives each point a unit normal; or zero, if it is not finite or its neighbours lie on a line.
/// Both have element size 3. Throws `ArgumentError` if fewer points are finite than `options.neighbours`.
CLBUF_MESH_API void estimate_normals(const BufferView<const float>& points, BufferGPU<float>& normals,
                                     const NormalOptions& options = {});

} // namespace clbuf::mesh
