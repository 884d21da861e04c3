#include <clbuf/mesh/curvature.hpp>

#include "survey.hpp"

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
/// A ball with twice this many points is thinned to about this many, so that time does not grow with the radius.
constexpr double enough_in_ball = 300;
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
    TypedKernel<In<float>, In<float>, In<Index>, Count, Count, Out<float>> keep_points{module, "keep_points"};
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

/// The points that patches are fitted to, with their normals.
struct FitSupport {
    /// Takes every `every`-th vertex of `order` or, if that is empty, each that has a normal.
    FitSupport(const DeviceMesh& mesh, const In<Index>& order, std::size_t every)
        : step(every), tree(mesh.context(), kept_points(mesh, order, every)),
          // A leaf's normals are read a whole vector at a time.
          row_length(tree.point_count() + bvh::Shape::of(mesh.context()).width),
          normal_rows(mesh.context(), 3 * row_length) {
        mesh.context().cached<CurvatureKernels>().line_up_normals(bvh::shared_range(mesh.context(), tree.point_count()),
                                                                  mesh.vertex_normals(), tree.order(),
                                                                  tree.point_count(), row_length, normal_rows);
    }

    /// The others become NaN, which a tree leaves out.
    static BufferGPU<float> kept_points(const DeviceMesh& mesh, const In<Index>& order, std::size_t every) {
        const std::size_t count = order.empty() ? mesh.positions().count() : order.count() / every;
        BufferGPU<float> kept(mesh.context(), mesh.positions().count(), uninitialized, {.element_size = 3});
        kept.fill(no_curvature);
        mesh.context().cached<CurvatureKernels>().keep_points(bvh::shared_range(mesh.context(), count),
                                                              mesh.positions(), mesh.vertex_normals(), order, every,
                                                              count, kept);
        return kept;
    }

    std::size_t step;
    Bvh tree;
    std::size_t row_length;
    BufferGPU<float> normal_rows;
};

class CurvatureFitter {
public:
    CurvatureFitter(const DeviceMesh& mesh, bool widens)
        : mesh_(mesh), context_(mesh.context()), widens_(widens), all_(mesh, null_buffer<Index>(context_), 1),
          has_fitted_(context_, 1) {
        if (count() < spacing_points) {
            throw ArgumentError(
                fmt::format("curvature needs at least {} vertices with a surface around them, but there are {}",
                            spacing_points, count()));
        }
        BufferGPU<NearPoint> found(context_);
        const BufferGPU<float> sample(context_, recentred(sample_vertices(mesh, trial_vertices), {}),
                                      {.element_size = 3});
        all_.tree.nearest_points(sample, spacing_points, found);
        const std::vector<NearPoint> nearest = found.download();
        std::vector<float> reaches;
        for (std::size_t last = spacing_points - 1; last < nearest.size(); last += spacing_points) {
            reaches.push_back(nearest[last].distance);
        }
        spacing_ = median_of_floats(reaches) * std::sqrt(std::numbers::pi / spacing_points);
    }

    double automatic_radius(const Monitor& monitor) {
        const std::size_t step = std::max<std::size_t>(count() / trial_vertices, 1);
        const double largest = largest_ball_share * static_cast<double>(count());
        BufferGPU<float> doubts(context_, count() / step, uninitialized);
        double radius = spacing_ * std::sqrt(fewest_in_ball / std::numbers::pi);
        for (; 2 * points_in_ball(radius) <= largest; radius *= std::numbers::sqrt2) {
            monitor.report(points_in_ball(radius) / largest);
            launch(all_.tree.order(), step, radius, null_buffer<VertexCurvature>(context_).view(), doubts);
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

        const std::size_t batch = bvh::is_cpu(context_) ? 1 << 16 : 1 << 20;
        bool has_fitted = false;
        for (std::size_t first = 0; first < count(); first += batch) {
            monitor.report(static_cast<double>(first) / static_cast<double>(count()));
            launch(all_.tree.order().view(first, std::min(batch, count() - first)), 1, radius, results,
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
    std::size_t count() const { return all_.tree.point_count(); }

    double points_in_ball(double radius) const {
        return std::min(std::numbers::pi * std::pow(radius / spacing_, 2), static_cast<double>(count()));
    }

    void launch(const In<Index>& order, std::size_t step, double radius, const Out<VertexCurvature>& results,
                const Out<float>& doubts) {
        const auto thinning = static_cast<std::size_t>(std::max(points_in_ball(radius) / enough_in_ball, 1.0));
        if (thinning > 1 && (!thinned_ || thinned_->step != thinning)) {
            thinned_.emplace(mesh_, all_.tree.order(), thinning);
        }
        const FitSupport& support = thinning > 1 ? thinned_.value() : all_;
        const double information = least_information * points_in_ball(radius) / static_cast<double>(thinning);
        context_.cached<CurvatureKernels>().fit_curvature(
            bvh::shared_range(context_, order.count() / step), support.tree.data(), support.normal_rows,
            support.row_length, mesh_.positions(), mesh_.vertex_normals(), order, step, order.count() / step,
            static_cast<float>(radius), widens_ ? most_widenings : 0, static_cast<float>(information),
            static_cast<float>(1 / mesh_.core_bounds().diagonal()), results, doubts, has_fitted_);
    }

    DeviceMesh mesh_;
    Context context_;
    bool widens_;
    FitSupport all_;
    std::optional<FitSupport> thinned_;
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
