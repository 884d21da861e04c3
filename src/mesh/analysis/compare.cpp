#include <clbuf/mesh/compare.hpp>

#include "../geometry/primitives.hpp"
#include "device_work.hpp"
#include "measurable.hpp"

#include <clbuf/mesh/surface.hpp>

#include <limits>

namespace clbuf::mesh {

namespace {

void add_statistics(Deviation& deviation) {
    deviation.all = statistics(deviation.distances);
    if (std::find(deviation.on_boundary.begin(), deviation.on_boundary.end(), 1) == deviation.on_boundary.end()) {
        deviation.overlap = deviation.all;
        return;
    }
    std::vector<float> overlap;
    for (std::size_t vertex = 0; vertex < deviation.distances.size(); ++vertex) {
        if (deviation.on_boundary[vertex] == 0) {
            overlap.push_back(deviation.distances[vertex]);
        }
    }
    deviation.overlap = statistics(std::move(overlap));
}

/// Measures the vertices of `source`, moved by `placement`, against `surface`. Distances are multiplied by `unit`.
Deviation measure_vertices(const Mesh& source, Transform placement, const Surface& surface, double unit,
                           const Monitor& monitor) {
    placement.translation = detail::minus(placement.translation, surface.origin());
    const std::vector<std::uint32_t> used = used_vertices(source);
    const std::size_t pass_size = detail::points_per_pass(surface.context());
    Deviation deviation{.distances = std::vector(source.vertices.size(), std::numeric_limits<float>::quiet_NaN()),
                        .on_boundary = std::vector<std::uint8_t>(source.vertices.size())};

    BufferGPU<float> points(surface.context(), 0, {.element_size = 3, .name = "measured vertices"});
    BufferGPU<SurfaceDistance> results(surface.context(), 0, {.name = "distances"});
    std::vector<std::array<float, 3>> placed;
    for (std::size_t first = 0; first < used.size(); first += pass_size) {
        monitor.report(static_cast<double>(first) / static_cast<double>(used.size()));
        const auto pass = std::span(used).subspan(first, std::min(pass_size, used.size() - first));
        placed.resize(pass.size());
        std::transform(pass.begin(), pass.end(), placed.begin(),
                       [&](std::uint32_t vertex) { return detail::narrowed(placement(source.vertices[vertex])); });
        points.assign(placed);
        surface.distances(points, results);
        const std::vector<SurfaceDistance> measured = results.download();
        for (std::size_t i = 0; i < pass.size(); ++i) {
            deviation.distances[pass[i]] = static_cast<float>(unit * measured[i].distance);
            deviation.on_boundary[pass[i]] = static_cast<std::uint8_t>(measured[i].on_boundary);
        }
    }
    add_statistics(deviation);
    return deviation;
}

} // namespace

Comparison compare(const Context& context, const Mesh& a, const Mesh& b, const CompareOptions& options,
                   const Monitor& monitor) {
    detail::require_a_surface(a, b);
    Comparison result;
    const double aligned = options.align ? 0.3 : 0;
    const double halfway = (1 + aligned) / 2;
    Transform a_onto_b;
    if (options.align) {
        result.alignment = align(context, a, b, *options.align, monitor.part(0, aligned));
        a_onto_b = result.alignment->transform;
    }

    // One surface at a time is on the device.
    const auto measure = [&](const Mesh& from, const Transform& placement, const Mesh& to, double unit,
                             const Monitor& part) -> std::optional<Deviation> {
        if (to.triangles.empty()) {
            return std::nullopt;
        }
        part.report(0);
        const Surface surface(context, to, {.is_signed = options.is_signed});
        Deviation deviation = measure_vertices(from, placement, surface, unit, part.part(0.5, 1));
        result.hausdorff = std::max(result.hausdorff, deviation.all.max);
        return deviation;
    };
    result.a_to_b = measure(a, a_onto_b, b, 1, monitor.part(aligned, halfway));
    result.b_to_a = measure(b, a_onto_b.inverse(), a, a_onto_b.scale, monitor.part(halfway, 1));
    monitor.report(1);
    return result;
}

} // namespace clbuf::mesh
