#include <clbuf/mesh/surface.hpp>

#include "../bvh/checks.hpp"
#include "meter.hpp"

namespace clbuf::mesh {

Surface::Surface(const DeviceMesh& mesh, const SurfaceOptions& options) : mesh_(mesh), is_signed_(options.is_signed) {
    const detail::Meter prepares(mesh_, is_signed_);
}

Surface::Surface(const Context& context, const Mesh& mesh, const SurfaceOptions& options)
    : Surface(DeviceMesh(context, mesh), options) {}

void Surface::distances(const BufferView<const float>& points, BufferGPU<SurfaceDistance>& results) const {
    bvh::check_triples(context(), points, "points", Bvh::max_queries);
    bvh::check_output(context(), results, "results");
    // They are measured apart, so that running out of memory leaves `results` as it was.
    BufferGPU<SurfaceDistance> measured(context(), points.count(), uninitialized, {.name = "distances"});
    detail::Meter(mesh_, is_signed_).measure({.points = points}, measured);
    results.resize(points.count(), uninitialized);
    results.copy_from(measured);
}

} // namespace clbuf::mesh
