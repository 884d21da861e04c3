#pragma once

#include "../analysis/meter.hpp"

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

/// How a point lies to a mesh or a cloud; cl/mesh/study/match.cl describes it.
struct Match {
    std::array<float, 3> offset;
    std::array<float, 3> normal;
    float overshoot;
};

/// Which way each point's own solid faces there, before it is placed.
struct Facing {
    In<float> directions;
    In<Placement> placement;
};

/// The points are in the mesh's device coordinates. With `facing`, they match a wall of a solid that faces their way in
/// preference to a nearer one that does not.
BufferGPU<Match> find_matches(const DeviceMesh& mesh, const In<float>& points,
                              const std::optional<Facing>& facing = {});

} // namespace clbuf::mesh::detail
