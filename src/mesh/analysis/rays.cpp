#include "rays.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::mesh::detail {
namespace {

struct RayKernels {
    explicit RayKernels(const Context& context) : module(load_module(context, "mesh/analysis/rays.cl")) {}

    Module module;
    TypedKernel<In<float>, In<float>, In<float>, Count, In<Placement>, Out<float>> follow_normals{module,
                                                                                                  "follow_normals"};
    TypedKernel<In<std::uint32_t>, In<std::uint32_t>, Count, In<float>, Out<float>> unweld_normals{module,
                                                                                                   "unweld_normals"};
};

} // namespace

BufferGPU<float> ray_normals(const DeviceMesh& mesh) {
    const Context context = mesh.context();
    BufferGPU<float> normals(context, 0, {.element_size = 3, .name = "ray normals"});
    normals.copy_from(mesh.vertex_normals());
    if (const std::size_t corners = mesh.triangles().value_count(); corners > 0) {
        context.cached<RayKernels>().unweld_normals(bvh::shared_range(context, corners), mesh.triangles(),
                                                    mesh.welded_triangles(), corners, mesh.vertex_normals(), normals);
    }
    return normals;
}

void follow_normals(const DeviceMesh& target, const In<float>& points, const In<float>& normals,
                    const In<Placement>& placement, float noise, std::span<float> distances) {
    const Context context = target.context();
    BufferGPU<float> lengths(context, points.count(), uninitialized, {.name = "ray lengths"});
    context.cached<RayKernels>().follow_normals(bvh::shared_range(context, points.count()), target.bvh().data(), points,
                                                normals, points.count(), placement, lengths);
    std::ranges::transform(distances, lengths.download(), distances.begin(), [&](float closest, float length) {
        return !(std::abs(closest) > noise) ? closest : std::isinf(length) ? length : std::copysign(length, closest);
    });
}

} // namespace clbuf::mesh::detail
