#pragma once

#include "camera.hpp"

namespace clbuf::cli {

/// Two cameras that frame the mesh. They see a whole object from opposite sides, and an open scan from the left and
/// the right of its front.
std::array<Camera, 2> choose_cameras(const mesh::Mesh& mesh, const mesh::Bounds& core);

} // namespace clbuf::cli
