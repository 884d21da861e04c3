#include <clbuf/mesh/align.hpp>

#include "../device/survey.hpp"
#include "../geometry/primitives.hpp"
#include "candidate.hpp"
#include "meter.hpp"
#include "pair.hpp"
#include "sampler.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <numeric>

namespace clbuf::mesh {

namespace {

using detail::align_group;
using detail::Candidate;
using detail::Count;
using detail::FitSums;
using detail::In;
using detail::Out;
using detail::Placement;

/// The device's view of a candidate.
struct Fit {
    std::array<float, 3> centre;
    float radius;
    float reach;
};

struct AlignKernels {
    explicit AlignKernels(const Context& context) : module(detail::load_module(context, "mesh/analysis/align.cl")) {}

    Module module;
    TypedKernel<In<float>, Count, In<Placement>, Count, Out<float>> move_samples{module, "move_samples"};
    TypedKernel<In<float>, In<Hit>, In<Fit>, Count, In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>,
                detail::Fence, Out<FitSums<float>>>
        sum_fit{module, "sum_fit"};
};

/// Points in the mesh's own coordinates, spread evenly over its area, or over its vertices if it has none. Strays are
/// left out. Any prefix is spread evenly too.
std::vector<Point> sample_core(const DeviceMesh& mesh, std::size_t count) {
    std::vector<Point> points;
    if (const detail::Sampler sampler(mesh, detail::core_only); sampler.has_area()) {
        std::vector<std::array<float, 3>> drawn(count);
        sampler.draw(0, count, count).points.download(drawn);
        std::ranges::transform(drawn, std::back_inserter(points), detail::widened);
    } else {
        // Where most points are missing, it takes more draws to find as many.
        points = detail::sample_vertices(mesh, count * (mesh.positions().count() / mesh.used_vertices()));
        std::erase_if(points, [&](const Point& p) { return detail::gap_between(mesh.core_bounds(), {p, p}) > 0; });
    }
    // A stride at the golden section visits every step once, and spreads each prefix evenly.
    auto stride = static_cast<std::size_t>(static_cast<double>(count) / std::numbers::phi);
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    std::vector<Point> samples(count, mesh.origin());
    for (std::size_t i = 0; i < count && !points.empty(); ++i) {
        samples[i] = detail::plus(mesh.origin(), points[i * stride % count * points.size() / count]);
    }
    return samples;
}

/// Iterates candidates side by side, so that the device sees them as one query.
class Fitter {
public:
    Fitter(const Surface& surface, std::span<const std::array<float, 3>> samples)
        : surface_(surface), context_(surface.context()),
          samples_(context_, samples, {.element_size = 3, .name = "alignment samples"}) {}

    /// Measures and advances those that are still moving. False if there are none.
    bool iterate(std::span<Candidate> candidates, std::size_t sample_count, bool with_scale) {
        std::vector<Placement> matrices;
        std::vector<Fit> fits;
        for (const Candidate& candidate : candidates) {
            if (candidate.is_moving()) {
                const auto& [rotation, centre, radius] = candidate.pose;
                Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(matrices.emplace_back().rows[0].data())
                    << (radius * rotation).cast<float>(),
                    centre.cast<float>();
                fits.push_back({detail::narrowed({centre.x(), centre.y(), centre.z()}), static_cast<float>(radius),
                                static_cast<float>(candidate.reach)});
            }
        }
        if (fits.empty()) {
            return false;
        }
        const std::vector<FitSums<float>> groups = measure(matrices, fits, sample_count);
        auto group = groups.begin();
        for (Candidate& candidate : candidates) {
            if (candidate.is_moving()) {
                candidate.sums = total({group, sample_count / align_group});
                candidate.advance(with_scale);
                group += static_cast<std::ptrdiff_t>(sample_count / align_group);
            }
        }
        return true;
    }

private:
    std::vector<FitSums<float>> measure(std::span<const Placement> matrices, std::span<const Fit> fits,
                                        std::size_t sample_count) {
        const auto& kernels = context_.cached<AlignKernels>();
        const std::size_t count = fits.size() * sample_count;
        matrices_.assign(matrices);
        fits_.assign(fits);
        moved_.resize(count, uninitialized);
        sums_.resize(count / align_group, uninitialized);
        kernels.move_samples(bvh::shared_range(context_, count), samples_, sample_count, matrices_, count, moved_);
        surface_.bvh().closest_points(moved_, hits_, {.ordered = true});
        kernels.sum_fit(Range{count}, moved_, hits_, fits_, sample_count, surface_.vertices(), surface_.triangles(),
                        surface_.across(), surface_.on_boundary(), detail::Fence(surface_.mesh().core_bounds()), sums_);
        return sums_.download();
    }

    static FitSums<double> total(std::span<const FitSums<float>> groups) {
        constexpr std::size_t fields = sizeof(FitSums<float>) / sizeof(float);
        std::array<double, fields> sum{};
        for (const FitSums<float>& group : groups) {
            const auto values = std::bit_cast<std::array<float, fields>>(group);
            std::transform(sum.begin(), sum.end(), values.begin(), sum.begin(), std::plus());
        }
        return std::bit_cast<FitSums<double>>(sum);
    }

    const Surface& surface_;
    Context context_;
    BufferGPU<float> samples_;
    BufferGPU<Placement> matrices_{context_, 0, {.name = "poses"}};
    BufferGPU<Fit> fits_{context_, 0, {.name = "fits"}};
    BufferGPU<float> moved_{context_, 0, {.element_size = 3, .name = "moved samples"}};
    RayIntersectionBuffer hits_{context_, 0, {.name = "matches"}};
    BufferGPU<FitSums<float>> sums_{context_, 0, {.name = "fit sums"}};
};

Transform transform_of(const detail::Pose& pose, const detail::Shape& moving, const Point& origin, bool with_scale) {
    const Eigen::Vector3d shift(origin.data());
    Transform transform{.scale = with_scale ? pose.radius / moving.radius : 1};
    Eigen::Map<Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(transform.rotation[0].data()) = pose.rotation;
    Eigen::Map<Eigen::Vector3d>(transform.translation.data()) =
        shift + pose.centre - transform.scale * pose.rotation * (shift + moving.centre);
    return transform;
}

Alignment align_to_surface(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options,
                           const Monitor& monitor) {
    const Surface surface(fixed);
    const std::size_t fit_samples = options.samples / align_group * align_group;
    const std::size_t search_samples = std::min<std::size_t>(fit_samples, 512);
    std::vector<Point> samples = sample_core(moving, fit_samples);
    const detail::Shape moving_shape(samples, surface.origin());
    const detail::Shape fixed_shape(sample_core(fixed, 4 * search_samples), surface.origin());
    if (moving_shape.radius == 0 || fixed_shape.radius == 0) {
        return {};
    }
    for (Point& sample : samples) {
        Eigen::Map<Eigen::Vector3d> point(sample.data());
        point = (point - Eigen::Vector3d(surface.origin().data()) - moving_shape.centre) / moving_shape.radius;
    }
    Fitter fitter(surface, recentred(samples, {}));

    Alignment result;
    const auto run = [&](std::span<Candidate> candidates, std::size_t sample_count, std::size_t rigid_iterations,
                         std::size_t limit, const Monitor& part) {
        for (std::size_t i = 0;
             i < limit && fitter.iterate(candidates, sample_count, options.with_scale && i >= rigid_iterations); ++i) {
            ++result.iterations;
            part.report(static_cast<double>(i) / static_cast<double>(limit));
        }
    };
    std::vector<Candidate> candidates;
    for (const detail::Pose& pose : detail::starting_poses(moving_shape, fixed_shape, options.with_scale)) {
        candidates.push_back({pose});
    }
    // A free scale would only shrink the mesh while it is still far from its place.
    run(candidates, search_samples, 6, std::min<std::size_t>(options.max_iterations, 16), monitor.part(0, 0.3));
    candidates = with_neighbours(best_candidate(candidates, search_samples));
    run(candidates, search_samples, 0, std::min<std::size_t>(options.max_iterations, 10), monitor.part(0.3, 0.5));
    Candidate best = best_candidate(candidates, search_samples);
    best.outcome = AlignOutcome::iteration_limit;
    run({&best, 1}, fit_samples, 0, options.max_iterations, monitor.part(0.5, 1));

    result.transform = transform_of(best.pose, moving_shape, surface.origin(), options.with_scale);
    result.outcome = best.outcome;
    result.inliers = best.sums.inliers / static_cast<double>(fit_samples);
    result.rms = best.pose.radius * std::sqrt(best.sums.inlier_squares / std::max(best.sums.inliers, 1.0));
    return result;
}

} // namespace

std::string_view to_string(AlignOutcome outcome) {
    constexpr std::array names{"converged", "iteration_limit", "poor_fit", "no_overlap"};
    return names.at(static_cast<std::size_t>(outcome));
}

Alignment align(const DeviceMesh& moving, const DeviceMesh& fixed, const AlignOptions& options,
                const Monitor& monitor) {
    constexpr std::size_t most_samples = 1 << 22;
    if (options.samples < align_group || options.samples > most_samples || options.max_iterations == 0) {
        throw ArgumentError(fmt::format("alignment needs {} to {} samples and at least 1 iteration, not {} and {}",
                                        align_group, most_samples, options.samples, options.max_iterations));
    }
    detail::check_pair(moving, fixed);
    monitor.report(0);
    Alignment result;
    if (fixed.triangles().empty()) {
        result = align_to_surface(fixed, moving, options, monitor);
        result.transform = result.transform.inverse();
        result.rms *= result.transform.scale;
    } else {
        result = align_to_surface(moving, fixed, options, monitor);
    }
    monitor.report(1);
    return result;
}

Alignment align(const Context& context, const Mesh& moving, const Mesh& fixed, const AlignOptions& options,
                const Monitor& monitor) {
    return align(DeviceMesh(context, moving), DeviceMesh(context, fixed), options, monitor);
}

} // namespace clbuf::mesh
