#include <clbuf/mesh/compare.hpp>

#include "figures.hpp"
#include "pieces.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

/// False if there is nothing to measure.
bool check_probes(const Probes& probes, const CompareOptions& options, bool has_faces) {
    detail::check_options(options, has_faces);
    if (probes.normals.size() != probes.points.size()) {
        throw ArgumentError(fmt::format("{} points have {} normals", probes.points.size(), probes.normals.size()));
    }
    if (options.align) {
        throw ArgumentError("probes cannot be aligned: move them by the alignment of their comparison");
    }
    return !probes.points.empty();
}

Deviation summarise_probes(detail::Measurements measured, const Probes& probes, const CompareOptions& options) {
    return detail::summarise(std::move(measured), options, {}, [&](std::size_t i) { return probes.points[i]; });
}

} // namespace

Deviation probe(const Probes& probes, const DeviceMesh& target, const CompareOptions& options, const Monitor& monitor) {
    if (!check_probes(probes, options, !target.triangles().empty())) {
        return {};
    }
    const Context context = target.context();
    const DeviceMesh points(context, {.vertices = {probes.points.begin(), probes.points.end()}});
    const BufferGPU<float> normals(context, recentred(probes.normals, {}),
                                   {.element_size = 3, .name = "probe normals"});
    detail::Method method(options);
    method.matching = probes.matching;
    detail::Measurements measured =
        detail::measure_direction(points, {}, detail::Meter(target, options.is_signed), method, monitor, normals);
    monitor.report(1);
    return summarise_probes(std::move(measured), probes, options);
}

Deviation probe(const Context& context, const Probes& probes, const Mesh& target, const CompareOptions& options,
                const Monitor& monitor) {
    if (!check_probes(probes, options, !target.triangles.empty())) {
        return {};
    }
    monitor.report(0);
    detail::Measurements measured;
    try {
        Deviation whole = probe(probes, DeviceMesh(context, target), options, {.stop = monitor.stop});
        monitor.report(1);
        return whole;
    } catch (const OutOfMemory&) {
        measured = detail::probe_in_pieces(context, probes, target, options, monitor);
    }
    return summarise_probes(std::move(measured), probes, options);
}

} // namespace clbuf::mesh
