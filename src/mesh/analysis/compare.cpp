#include <clbuf/mesh/compare.hpp>

#include "../geometry/primitives.hpp"
#include "figures.hpp"
#include "pair.hpp"
#include "pieces.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

/// How to get at two meshes, whole or in pieces. Each function is about A or, if `is_a` is false, about B.
struct Sides {
    std::function<bool(bool is_a)> is_cloud;
    /// Measures it, moved by a transform, against the other.
    std::function<detail::Measurements(bool is_a, const Transform&, const CompareOptions&, const Monitor&)> measure;
    std::function<Point(bool is_a, std::size_t vertex)> vertex;
};

/// The share of the progress that an alignment stands for.
double aligning_share(const CompareOptions& options) {
    return options.align ? 0.3 : 0;
}

/// Fills in both directions, the Hausdorff distance, and the meshes' areas.
void measure_both_ways(Comparison& result, const Sides& sides, const CompareOptions& options, const Monitor& monitor) {
    const Transform a_onto_b = result.alignment ? result.alignment->transform : Transform{};
    for (const bool is_a : {true, false}) {
        // No ray can hit a cloud, but the Hausdorff distance needs the closest points of that direction too.
        const bool has_figures = !(options.along_normals && sides.is_cloud(!is_a));
        const Transform placement = is_a ? a_onto_b : a_onto_b.inverse();
        const Transform to_b = is_a ? Transform{} : a_onto_b;
        CompareOptions in_target_units = has_figures ? options : CompareOptions{};
        in_target_units.max_distance /= to_b.scale;
        detail::Measurements measured =
            sides.measure(is_a, placement, in_target_units, is_a ? monitor.part(0, 0.5) : monitor.part(0.5, 1));
        result.hausdorff = std::max<double>(result.hausdorff, static_cast<float>(to_b.scale * measured.peaks.all));
        result.hausdorff_bound = std::max({result.hausdorff_bound, result.hausdorff, to_b.scale * measured.bound});
        (is_a ? result.a : result.b).area = measured.area / (placement.scale * placement.scale);
        if (has_figures) {
            (is_a ? result.a_to_b : result.b_to_a) = detail::summarise(
                std::move(measured), options, to_b, [&](std::size_t i) { return placement(sides.vertex(is_a, i)); });
        }
    }
    monitor.report(1);
}

/// The area comes later, with the measurements.
MeshSummary summary_of(const DeviceMesh& mesh) {
    return {mesh.used_vertices(), mesh.missing_vertices(), mesh.triangles().count(), 0};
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
    result.a = summary_of(a);
    result.b = summary_of(b);
    const Sides sides{[&](bool is_a) { return (is_a ? a : b).triangles().empty(); },
                      [&](bool is_a, const Transform& placement, const CompareOptions& how, const Monitor& part) {
                          DeviceMesh& target = is_a ? b : a;
                          auto measured = detail::measure_direction(is_a ? a : b, placement, target, how, part);
                          if (!keeps_trees) {
                              target.drop_tree();
                          }
                          return measured;
                      },
                      [&](bool is_a, std::size_t vertex) {
                          std::array<float, 3> position{};
                          (is_a ? a : b).positions().view(vertex, 1).download(position);
                          return detail::plus((is_a ? a : b).origin(), detail::widened(position));
                      }};
    measure_both_ways(result, sides, options, monitor.part(aligning_share(options), 1));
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
    const Sides sides{[&](bool is_a) { return (is_a ? a : b).triangles.empty(); },
                      [&](bool is_a, const Transform& placement, const CompareOptions& how, const Monitor& part) {
                          return detail::measure_in_pieces(context, is_a ? a : b, placement, is_a ? b : a, how, part);
                      },
                      [&](bool is_a, std::size_t vertex) { return (is_a ? a : b).vertices[vertex]; }};
    measure_both_ways(result, sides, options, monitor.part(aligning_share(options), 1));
}

} // namespace

const Deviation& Comparison::inspected() const {
    return inspects_a() ? a_to_b.value() : b_to_a.value();
}

Verdict Comparison::verdict(double required_share) const {
    const std::optional<ToleranceCheck>& check = inspected().tolerance;
    if (!check) {
        throw ArgumentError("a verdict needs a comparison with a tolerance");
    }
    if (!(required_share > 0 && required_share <= 1)) {
        throw ArgumentError(fmt::format("the required share {} must be above 0 and at most 1", required_share));
    }
    if (alignment && !alignment->converged()) {
        return Verdict::not_aligned;
    }
    if (check->within < required_share) {
        return Verdict::too_little_within;
    }
    return required_share < 1 || check->is_all_within ? Verdict::passed : Verdict::unproven;
}

Comparison compare(const DeviceMesh& a, const DeviceMesh& b, const CompareOptions& options, const Monitor& monitor) {
    detail::check_options(options, !a.triangles().empty() || !b.triangles().empty());
    Comparison result;
    compare_whole(result, a, b, options, true, monitor);
    return result;
}

Comparison compare(const Context& context, const Mesh& a, const Mesh& b, const CompareOptions& options,
                   const Monitor& monitor) {
    detail::check_options(options, !a.triangles.empty() || !b.triangles.empty());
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
        detail::MeasuredMesh vertices = detail::measure_vertices(source, {}, detail::Meter(target, false), {}, peaks);
        bound = std::max(
            bound, detail::search_maximum(vertices, target, diagonal, detail::probe_budget(source, target), part));
        peaks.overlap = peaks.all = detail::read_one(vertices.peaks).all;
    };
    search(a, b, monitor.part(0, 0.5));
    search(b, a, monitor.part(0.5, 1));
    monitor.report(1);
    return {peaks.all, std::max<double>(bound, peaks.all)};
}

} // namespace clbuf::mesh
