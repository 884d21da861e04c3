#pragma once

#include "../device/launch.hpp"

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

/// How a point lies to a mesh or a cloud; cl/mesh/study/match.cl describes it.
struct Match {
    std::array<float, 3> offset;
    std::array<float, 3> normal;
    float overshoot;
};

/// The points are in the mesh's device coordinates. It does not wait.
BufferGPU<Match> find_matches(const DeviceMesh& mesh, const In<float>& points);

} // namespace clbuf::mesh::detail
