#include <clbuf/mesh/curvature.hpp>

#include "cloud_sites.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace clbuf::mesh {
namespace detail {
namespace {

using bvh::Index;

/// The points in the smallest automatic ball. The largest holds this share of all.
constexpr double fewest_in_ball = 40;
constexpr double largest_ball_share = 1.0 / 32;
/// Points closer than this share of the radius are thinned, so that time does not grow with the radius. That leaves
/// about this many in a ball.
constexpr double least_gap = 0.1;
constexpr double most_in_ball = 400;
/// The automatic radius grows until the typical vertex's noise is at most this share of its curvature.
constexpr float quiet_doubt = 0.1F;
/// The vertices that the spacing and the noise are judged by, and the nearest points that give the spacing.
constexpr std::size_t trial_vertices = 512;
constexpr std::size_t spacing_points = 16;
/// How often the automatic radius may widen at one vertex, and the information for each point of a typical ball below
/// which it does: a third of what an evenly covered disc has.
constexpr std::size_t most_widenings = 5;
constexpr double least_information = 0.003;

constexpr float no_curvature = std::numeric_limits<float>::quiet_NaN();

struct CurvatureKernels {
    explicit CurvatureKernels(const Context& context)
        : module(bvh::load_program(context, "mesh/device/curvature.cl", bvh::Leaves::points)) {}

    Module module;
    TypedKernel<In<float>, In<float>, In<Index>, Count, Out<float>> keep_usable{module, "keep_usable"};
    TypedKernel<In<float>, In<Index>, Count, Count, Out<float>> sample_points{module, "sample_points"};
    TypedKernel<In<float>, In<Index>, Count, float, Out<float>> thin_points{module, "thin_points"};
    TypedKernel<In<float>, In<Index>, Count, Count, Out<float>> line_up_normals{module, "line_up_normals"};
    TypedKernel<In<float>, In<float>, Count, In<float>, In<float>, In<Index>, Count, Count, float, Count, float, float,
                Out<VertexCurvature>, Out<float>, Out<Index>>
        fit_curvature{module, "fit_curvature"};
    TypedKernel<In<Index>, In<Index>, Count, Out<VertexCurvature>> copy_to_welded{module, "copy_to_welded"};
};

float median_of_floats(std::vector<float> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

BufferGPU<float> room_for_points(const Context& context, std::size_t count) {
    return {context, count, uninitialized, {.element_size = 3, .name = "points to fit"}};
}

/// The tree of the vertices that have a normal: of those `among` the list, or of all if it is empty.
Bvh usable_vertices(const DeviceMesh& mesh, const In<Index>& among) {
    const Context context = mesh.context();
    BufferGPU<float> kept = room_for_points(context, mesh.positions().count());
    if (!among.empty()) {
        kept.fill(no_curvature);
    }
    const std::size_t count = among.empty() ? kept.count() : among.count();
    context.cached<CurvatureKernels>().keep_usable(bvh::shared_range(context, count), mesh.positions(),
                                                   mesh.vertex_normals(), among, count, kept);
    return {context, kept};
}

/// The points that the patches of one radius are fitted to, with their normals.
struct FitSupport {
    double radius;
    Bvh tree;
    BufferGPU<float> normal_rows;
};

FitSupport thinned_support(const DeviceMesh& mesh, const In<Index>& order, double radius) {
    const Context context = mesh.context();
    const CurvatureKernels& kernels = context.cached<CurvatureKernels>();
    const Range range = bvh::shared_range(context, order.count());
    BufferGPU<float> kept = room_for_points(context, mesh.positions().count());
    kept.fill(no_curvature);
    kernels.thin_points(range, mesh.positions(), order, order.count(), static_cast<float>(least_gap * radius), kept);
    Bvh tree(context, kept);

    // A leaf's normals are read a whole vector at a time.
    const std::size_t row_length = tree.point_count() + bvh::Shape::of(context).width;
    BufferGPU<float> rows(context, 3 * row_length, {.name = "normals to fit"});
    kernels.line_up_normals(range, mesh.vertex_normals(), tree.order(), tree.point_count(), row_length, rows);
    return {radius, std::move(tree), std::move(rows)};
}

class CurvatureFitter {
public:
    CurvatureFitter(const DeviceMesh& mesh, bool widens)
        : mesh_(mesh), context_(mesh.context()), widens_(widens), has_repeats_(has_repeats(mesh)),
          usable_(usable_vertices(mesh, has_repeats_ ? mesh.sites().order() : null_buffer<Index>(context_).view())),
          has_fitted_(context_, 1) {
        if (count() < spacing_points) {
            throw ArgumentError(
                fmt::format("curvature needs at least {} vertices with a surface around them, but there are {}",
                            spacing_points, count()));
        }
        BufferGPU<NearPoint> found(context_);
        BufferGPU<float> sample = room_for_points(context_, count() / trial_step());
        context_.cached<CurvatureKernels>().sample_points(bvh::shared_range(context_, sample.count()), mesh.positions(),
                                                          usable_.order(), trial_step(), sample.count(), sample);
        usable_.nearest_points(sample, spacing_points, found);
        const std::vector<NearPoint> nearest = found.download();
        std::vector<float> reaches;
        for (std::size_t last = spacing_points - 1; last < nearest.size(); last += spacing_points) {
            reaches.push_back(nearest[last].distance);
        }
        spacing_ = median_of_floats(reaches) * std::sqrt(std::numbers::pi / spacing_points);
    }

    double automatic_radius(const Monitor& monitor) {
        const double largest = largest_ball_share * static_cast<double>(count());
        BufferGPU<float> doubts(context_, count() / trial_step(), uninitialized);
        double radius = spacing_ * std::sqrt(fewest_in_ball / std::numbers::pi);
        for (; 2 * points_in_ball(radius) <= largest; radius *= std::numbers::sqrt2) {
            monitor.report(points_in_ball(radius) / largest);
            launch(usable_.order(), trial_step(), radius, null_buffer<VertexCurvature>(context_).view(), doubts);
            if (median_of_floats(doubts.download()) <= quiet_doubt) {
                break;
            }
        }
        return radius;
    }

    BufferGPU<VertexCurvature> fit_all(double radius, const Monitor& monitor) {
        constexpr std::array<float, 3> nowhere{no_curvature, no_curvature, no_curvature};
        BufferGPU<VertexCurvature> results(context_, mesh_.positions().count(), uninitialized, {.name = "curvature"});
        results.fill(VertexCurvature{no_curvature, no_curvature, no_curvature, no_curvature, nowhere, nowhere});

        // Repeats are no part of any fit, but each gets a value.
        const std::optional<Bvh> with_repeats =
            has_repeats_ ? std::optional(usable_vertices(mesh_, mesh_.bvh().order())) : std::nullopt;
        const In<Index> order = (with_repeats ? *with_repeats : usable_).order();
        const std::size_t batch = bvh::is_cpu(context_) ? 1 << 16 : 1 << 20;
        bool has_fitted = false;
        for (std::size_t first = 0; first < order.count(); first += batch) {
            monitor.report(static_cast<double>(first) / static_cast<double>(order.count()));
            launch(order.view(first, std::min(batch, order.count() - first)), 1, radius, results,
                   null_buffer<float>(context_).view());
            has_fitted = read_one(has_fitted_) != 0;
        }
        if (!has_fitted) {
            throw ArgumentError(fmt::format("no vertex has a surface to fit within a radius of {:.4g}: the vertices "
                                            "lie about {:.4g} apart, and the mesh is {:.4g} across",
                                            radius, spacing_, mesh_.core_bounds().diagonal()));
        }
        return results;
    }

private:
    std::size_t count() const { return usable_.point_count(); }

    std::size_t trial_step() const { return std::max<std::size_t>(count() / trial_vertices, 1); }
    double points_in_ball(double radius) const { return std::numbers::pi * std::pow(radius / spacing_, 2); }

    void launch(const In<Index>& order, std::size_t step, double radius, const Out<VertexCurvature>& results,
                const Out<float>& doubts) {
        if (!support_ || support_->radius != radius) {
            support_ = thinned_support(mesh_, usable_.order(), radius);
        }
        const FitSupport& support = support_.value();
        const double information = least_information * std::min(points_in_ball(radius), most_in_ball);
        context_.cached<CurvatureKernels>().fit_curvature(
            bvh::shared_range(context_, order.count() / step), support.tree.data(), support.normal_rows,
            support.normal_rows.count() / 3, mesh_.positions(), mesh_.vertex_normals(), order, step,
            order.count() / step, static_cast<float>(radius), widens_ ? most_widenings : 0,
            static_cast<float>(information), static_cast<float>(1 / mesh_.core_bounds().diagonal()), results, doubts,
            has_fitted_);
    }

    DeviceMesh mesh_;
    Context context_;
    bool widens_;
    bool has_repeats_;
    Bvh usable_;
    std::optional<FitSupport> support_;
    BufferGPU<Index> has_fitted_;
    /// The root of the area for each vertex.
    double spacing_ = 0;
};

} // namespace
} // namespace detail

Curvature curvature(const DeviceMesh& mesh, const CurvatureOptions& options, const Monitor& monitor) {
    if (options.radius && !(*options.radius > 0 && *options.radius < std::numeric_limits<float>::max())) {
        throw ArgumentError(fmt::format("the radius is {}, but must be above zero and finite", *options.radius));
    }
    monitor.report(0);
    detail::CurvatureFitter fitter(mesh, !options.radius);
    const double radius = options.radius ? *options.radius : fitter.automatic_radius(monitor.part(0.3, 0.4));
    Curvature result{radius, fitter.fit_all(radius, monitor.part(0.4, 1))};
    if (const std::size_t corners = mesh.triangles().value_count(); corners > 0) {
        mesh.context().cached<detail::CurvatureKernels>().copy_to_welded(bvh::shared_range(mesh.context(), corners),
                                                                         mesh.triangles(), mesh.welded_triangles(),
                                                                         corners, result.vertices);
    }
    monitor.report(1);
    return result;
}

} // namespace clbuf::mesh
