#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/export.hpp>

#include <cstdint>

namespace clbuf::mesh {

/// Resizes `normals` and gives each vertex the unit sum of its triangles' normals, weighted by their angles there.
/// A vertex with no area around it gets zero. All three have element size 3. Waits, to check the indices.
CLBUF_MESH_API void vertex_normals(const BufferView<const float>& vertices,
                                   const BufferView<const std::uint32_t>& triangles, BufferGPU<float>& normals);

} // namespace clbuf::mesh
