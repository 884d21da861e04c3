#include <clbuf/mesh/surface.hpp>

#include "../bvh/checks.hpp"
#include "device_work.hpp"
#include "measurable.hpp"

#include <clbuf/mesh/normals.hpp>
#include <clbuf/mesh/topology.hpp>

namespace clbuf::mesh {

/// The host's part of the work.
struct Surface::Prepared {
    Prepared(const Mesh& given, const SurfaceOptions& options)
        : original(given), box(detail::measurable_bounds(given)),
          links(options.is_signed ? topology(given) : boundary_topology(given)), is_signed(options.is_signed) {
        if (given.triangles.empty()) {
            throw ArgumentError("a point cloud has no surface to measure against");
        }
        if (is_signed && !is_oriented(given, links)) {
            turned = oriented(given);
            links = topology(*turned);
        }
    }

    const Mesh& mesh() const { return turned ? *turned : original; }

    const Mesh& original;
    Bounds box;
    Topology links;
    bool is_signed;
    std::optional<Mesh> turned;
};

Surface::Surface(const Context& context, const Mesh& mesh, const SurfaceOptions& options)
    : Surface(context, Prepared(mesh, options)) {}

Surface::Surface(const Context& context, const Prepared& prepared)
    : origin_(prepared.box.centre()),
      // From this far, a shift along the line of sight changes the closest point by less than a float can tell.
      horizon_(static_cast<float>(1000 * prepared.box.diagonal())),
      vertices_(context, recentred(prepared.mesh().vertices, origin_), {.element_size = 3, .name = "surface vertices"}),
      triangles_(context, prepared.mesh().triangles, {.element_size = 3, .name = "surface triangles"}),
      bvh_(context, vertices_, triangles_), across_(context, prepared.links.across, {.name = "surface sides"}),
      on_boundary_(context, prepared.links.on_boundary, {.name = "surface boundary"}),
      planes_(context, 0, {.element_size = 4, .name = "surface planes"}),
      normals_(context, 0, {.element_size = 3, .name = "surface normals"}) {
    // The tree holds the triangles as they were given, so that welding changes no distance.
    if (prepared.links.triangles != prepared.mesh().triangles) {
        triangles_.upload(prepared.links.triangles);
    }
    if (prepared.is_signed) {
        vertex_normals(vertices_, triangles_, normals_);
        planes_.resize(triangles_.count(), uninitialized);
        context.cached<detail::AnalysisKernels>().face_planes(Range{planes_.count()}.rounded_up(), vertices_,
                                                              triangles_, planes_.count(), planes_);
    }
}

void Surface::distances(const BufferView<const float>& points, BufferGPU<SurfaceDistance>& results) const {
    bvh::check_triples(context(), points, "points", Bvh::max_queries);
    if (results.element_size() != 1 || results.context() != context()) {
        throw ArgumentError("the results must have element size 1, and belong to the surface's context");
    }
    const auto& kernels = context().cached<detail::AnalysisKernels>();
    const std::size_t count = points.count();
    const Range range = Range{count}.rounded_up();
    BufferGPU<float> pulled(context(), count, uninitialized, {.element_size = 3, .name = "pulled points"});
    BufferGPU<float> rest_of_way(context(), count, uninitialized, {.name = "rest of the way"});
    kernels.pull_within_horizon(range, with_offset(points), count, horizon_, pulled, rest_of_way);

    RayIntersectionBuffer hits(context(), 0, {.name = "closest points"});
    bvh_.closest_points(pulled, hits);
    results.resize(count, uninitialized);
    const auto found = detail::words_of<std::uint32_t>(hits);
    const auto measured = detail::words_of<std::uint32_t>(results);
    if (normals_.empty()) {
        kernels.unsigned_distances(range, found, rest_of_way, count, triangles_, across_, on_boundary_, measured);
    } else {
        kernels.signed_distances(range, pulled, found, rest_of_way, count, vertices_, triangles_, across_, on_boundary_,
                                 planes_, normals_, measured);
    }
}

} // namespace clbuf::mesh
