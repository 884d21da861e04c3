#pragma once

#include "launch.hpp"

#include <clbuf/mesh/device_mesh.hpp>

#include <optional>

namespace clbuf::mesh::detail {

/// The tree of a cloud's sites, as DeviceMesh::sites() describes them; or nothing, if all its points can serve.
std::optional<Bvh> find_sites(const Bvh& cloud, const In<float>& points);

/// Whether a cloud has fewer sites than points because they repeat. A scanner's dense lines have fewer sites too, but
/// each of their points adds to a fit.
bool has_repeats(const Bvh& cloud, const Bvh& sites, const In<float>& points);
bool has_repeats(const DeviceMesh& mesh);

/// The normal of each point's nearest site; or zero, if that lies far from all the others.
BufferGPU<float> share_normals(const Bvh& cloud, const Bvh& sites, const In<float>& points,
                               BufferGPU<float> site_normals);

} // namespace clbuf::mesh::detail
