#pragma once

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

/// Throws unless both meshes have vertices and one context.
inline void check_pair(const DeviceMesh& a, const DeviceMesh& b) {
    if (a.context() != b.context()) {
        throw ArgumentError("the two meshes belong to different contexts");
    }
    if (a.used_vertices() == 0 || b.used_vertices() == 0) {
        throw ArgumentError("the mesh has no vertices");
    }
}

} // namespace clbuf::mesh::detail
