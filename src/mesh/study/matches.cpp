#include "matches.hpp"

#include <cmath>

namespace clbuf::mesh::detail {
namespace {

struct MatchKernels {
    explicit MatchKernels(const Context& context) : module(load_module(context, "mesh/study/matches.cl")) {}

    Module module;
    TypedKernel<In<float>, In<Hit>, Count, In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>, In<float>,
                float, Out<Match>>
        describe_matches{module, "describe_matches"};
};

struct WallKernels {
    explicit WallKernels(const Context& context) : module(load_module(context, "mesh/study/walls.cl")) {}

    Module module;
    TypedKernel<In<float>, In<float>, In<std::uint32_t>, In<std::int8_t>, In<float>, In<float>, In<Placement>, Count,
                float, Out<Hit>>
        prefer_facing_walls{module, "prefer_facing_walls"};
};

} // namespace

BufferGPU<Match> find_matches(const DeviceMesh& mesh, const In<float>& points, const std::optional<Facing>& facing) {
    const Context context = mesh.context();
    RayIntersectionBuffer hits(context, 0, {.name = "closest points"});
    mesh.bvh().closest_points(points, hits);
    if (facing && !mesh.triangles().empty() && mesh.orientation().solids > 0) {
        context.cached<WallKernels>().prefer_facing_walls(
            bvh::shared_range(context, points.count()), mesh.bvh().data(), mesh.positions(), mesh.triangles(),
            mesh.orientation().weights, points, facing->directions, facing->placement, points.count(),
            static_cast<float>(0.1 * mesh.core_bounds().diagonal()), hits);
    }
    BufferGPU<Match> matches(context, points.count(), uninitialized, {.name = "matches"});
    const auto describe = [&](const auto&... surface) {
        context.cached<MatchKernels>().describe_matches(bvh::shared_range(context, points.count()), points, hits,
                                                        points.count(), mesh.positions(), surface..., matches);
    };
    if (mesh.triangles().empty()) {
        // A surface's area is of the order of its box's squared diagonal, and its points are spread over that.
        const double spacing = 1.5 * mesh.core_bounds().diagonal() / std::sqrt(mesh.sites().point_count());
        describe(null_buffer<std::uint32_t>(context), null_buffer<std::uint32_t>(context),
                 null_buffer<std::uint8_t>(context), mesh.vertex_normals(), static_cast<float>(spacing));
    } else {
        describe(mesh.welded_triangles(), mesh.neighbours().across, mesh.neighbours().on_boundary,
                 null_buffer<float>(context), 0.0F);
    }
    return matches;
}

} // namespace clbuf::mesh::detail
