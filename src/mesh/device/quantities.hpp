#pragma once

// The functions that compute a DeviceMesh's quantities from its other ones.

#include "linking.hpp"

#include <clbuf/mesh/device_mesh.hpp>

namespace clbuf::mesh::detail {

BufferGPU<std::uint32_t> find_edges(const DeviceMesh& mesh);

OneRings find_one_rings(const DeviceMesh& mesh);

Bodies find_bodies(const DeviceMesh& mesh, const Links& links);

BufferGPU<float> find_normals(const DeviceMesh& mesh);

BufferGPU<float> find_cloud_normals(const DeviceMesh& mesh);

/// More points than this are worth putting in spatial order before their rays are cast.
constexpr std::size_t fewest_to_order = 4096;

/// Takes the points in `order`, unless that is empty. `hits` are their closest points, or empty: they only save time.
void find_inside(const DeviceMesh& mesh, const In<float>& points, const In<std::uint32_t>& order, const In<Hit>& hits,
                 const Out<std::uint8_t>& is_inside);

} // namespace clbuf::mesh::detail
