#include <clbuf/mesh/surface.hpp>

#include "device_work.hpp"

#include <clbuf/mesh/normals.hpp>
#include <clbuf/mesh/topology.hpp>

namespace clbuf::mesh {

/// The host's part of the work.
struct Surface::Prepared {
    Prepared(const Mesh& given, const SurfaceOptions& options)
        : original(given), origin(detail::measurable_bounds(given).centre()), links(topology(given)),
          is_signed(options.is_signed) {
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
    Point origin;
    Topology links;
    bool is_signed;
    std::optional<Mesh> turned;
};

Surface::Surface(const Context& context, const Mesh& mesh, const SurfaceOptions& options)
    : Surface(context, Prepared(mesh, options)) {}

Surface::Surface(const Context& context, const Prepared& prepared)
    : origin_(prepared.origin),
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

void Surface::distances(BufferView<const float> points, BufferGPU<SurfaceDistance>& results) const {
    if (results.element_size() != 1 || results.context() != context()) {
        throw ArgumentError("the results must have element size 1, and belong to the surface's context");
    }
    const auto& kernels = context().cached<detail::AnalysisKernels>();
    RayIntersectionBuffer hits(context(), 0, {.name = "closest points"});
    bvh_.closest_points(points, hits);
    results.resize(hits.count(), uninitialized);
    const Range range = Range{hits.count()}.rounded_up();
    const auto found = detail::words_of<std::uint32_t>(hits);
    const auto measured = detail::words_of<std::uint32_t>(results);
    if (normals_.empty()) {
        kernels.unsigned_distances(range, found, hits.count(), triangles_, across_, on_boundary_, measured);
    } else {
        kernels.signed_distances(range, with_offset(points), found, hits.count(), vertices_, triangles_, across_,
                                 on_boundary_, planes_, normals_, measured);
    }
}

} // namespace clbuf::mesh
