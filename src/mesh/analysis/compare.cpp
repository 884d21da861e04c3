#include <clbuf/mesh/compare.hpp>

#include "../geometry/primitives.hpp"
#include "direction.hpp"
#include "pair.hpp"
#include "pieces.hpp"

namespace clbuf::mesh {
namespace {

/// Measures from A to B or, if `is_from_a` is false, from B to A, with the source moved by a transform.
/// Gives nothing if the target is a point cloud.
using DirectionMeasurer =
    std::function<std::optional<detail::Measurements>(bool is_from_a, const Transform&, const Monitor&)>;

/// The share of the progress that an alignment stands for.
double aligning_share(const CompareOptions& options) {
    return options.align ? 0.3 : 0;
}

/// Fills in both directions, the Hausdorff distance, and the areas of the meshes that were sources.
void measure_both_ways(Comparison& result, const DirectionMeasurer& measure, const Monitor& monitor) {
    const Transform a_onto_b = result.alignment ? result.alignment->transform : Transform{};
    for (const bool is_from_a : {true, false}) {
        const Transform placement = is_from_a ? a_onto_b : a_onto_b.inverse();
        const double unit = is_from_a ? 1 : a_onto_b.scale;
        if (auto measured = measure(is_from_a, placement, is_from_a ? monitor.part(0, 0.5) : monitor.part(0.5, 1))) {
            result.hausdorff = std::max<double>(result.hausdorff, static_cast<float>(unit * measured->peaks.all));
            result.hausdorff_bound = std::max({result.hausdorff_bound, result.hausdorff, unit * measured->bound});
            (is_from_a ? result.a : result.b).area = measured->area / (placement.scale * placement.scale);
            (is_from_a ? result.a_to_b : result.b_to_a) = detail::summarise(std::move(*measured), unit);
        }
    }
    monitor.report(1);
}

/// A mesh whose partner is a point cloud is never a source, so nothing else finds its area.
MeshSummary summary_of(const DeviceMesh& mesh, const DeviceMesh& partner) {
    return {mesh.used_vertices(), mesh.missing_vertices(), mesh.triangles().count(),
            partner.triangles().empty() ? mesh.area() : 0};
}

MeshSummary summary_of(const Mesh& mesh) {
    return {used_vertices(mesh).size(),
            static_cast<std::size_t>(std::ranges::count_if(mesh.vertices, std::not_fn(detail::is_finite))),
            detail::whole_triangles(mesh).size(), area(mesh)};
}

void compare_whole(Comparison& result, DeviceMesh a, DeviceMesh b, const CompareOptions& options, bool keeps_trees,
                   const Monitor& monitor) {
    detail::check_pair(a, b);
    if (options.align) {
        result.alignment = align(a, b, *options.align, monitor.part(0, aligning_share(options)));
    }
    result.a = summary_of(a, b);
    result.b = summary_of(b, a);
    const auto measure = [&](bool is_from_a, const Transform& placement, const Monitor& part) {
        DeviceMesh& target = is_from_a ? b : a;
        std::optional<detail::Measurements> measured;
        if (!target.triangles().empty()) {
            measured = detail::measure_direction(is_from_a ? a : b, placement, target, options.is_signed, part);
        }
        if (!keeps_trees) {
            target.drop_tree();
        }
        return measured;
    };
    measure_both_ways(result, measure, monitor.part(aligning_share(options), 1));
}

void compare_in_pieces(Comparison& result, const Context& context, const Mesh& a, const Mesh& b,
                       const CompareOptions& options, const Monitor& monitor) {
    result = {.alignment = result.alignment, .a = summary_of(a), .b = summary_of(b)};
    const auto sample = [&](const Mesh& mesh) {
        return DeviceMesh(context, detail::thinned(detail::whole_region(mesh)));
    };
    detail::check_pair(sample(a), sample(b));
    if (options.align && !result.alignment) {
        const std::size_t most = detail::triangles_that_fit(context) / 4;
        result.alignment = align(context, detail::simplified(a, most), detail::simplified(b, most), *options.align,
                                 monitor.part(0, aligning_share(options)));
    }
    const auto measure = [&](bool is_from_a, const Transform& placement, const Monitor& part) {
        std::optional<detail::Measurements> measured;
        if (const Mesh& target = is_from_a ? b : a; !target.triangles.empty()) {
            measured =
                detail::measure_in_pieces(context, is_from_a ? a : b, placement, target, options.is_signed, part);
        }
        return measured;
    };
    measure_both_ways(result, measure, monitor.part(aligning_share(options), 1));
}

} // namespace

Comparison compare(const DeviceMesh& a, const DeviceMesh& b, const CompareOptions& options, const Monitor& monitor) {
    Comparison result;
    compare_whole(result, a, b, options, true, monitor);
    return result;
}

Comparison compare(const Context& context, const Mesh& a, const Mesh& b, const CompareOptions& options,
                   const Monitor& monitor) {
    // The progress of a second attempt carries on from that of the first.
    double reached = 0;
    const Monitor first_attempt{[&](double done) { monitor.report(reached = done); }, monitor.stop};
    Comparison result;
    try {
        compare_whole(result, DeviceMesh(context, a), DeviceMesh(context, b), options, false, first_attempt);
    } catch (const OutOfMemory&) {
        compare_in_pieces(result, context, a, b, options, monitor.part(reached, 1));
    }
    return result;
}

Hausdorff hausdorff(const DeviceMesh& a, const DeviceMesh& b, const Monitor& monitor) {
    detail::check_pair(a, b);
    const double diagonal = detail::smaller_diagonal(a.core_bounds().diagonal(), b.core_bounds().diagonal());
    // Only the larger of the two maxima matters, so the second search starts from what the first has found.
    detail::Peaks peaks{};
    double bound = 0;
    const auto search = [&](const DeviceMesh& source, const DeviceMesh& target, const Monitor& part) {
        part.report(0);
        if (!target.triangles().empty()) {
            detail::MeasuredMesh vertices = detail::measure_vertices(source, {}, detail::Meter(target, false), peaks);
            bound = std::max(
                bound, detail::search_maximum(vertices, target, diagonal, detail::probe_budget(source, target), part));
            peaks.overlap = peaks.all = detail::read_one(vertices.peaks).all;
        }
    };
    search(a, b, monitor.part(0, 0.5));
    search(b, a, monitor.part(0.5, 1));
    monitor.report(1);
    return {peaks.all, std::max<double>(bound, peaks.all)};
}

} // namespace clbuf::mesh
