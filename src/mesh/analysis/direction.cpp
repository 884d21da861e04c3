#include "direction.hpp"

#include "../geometry/host_memory.hpp"
#include "../geometry/primitives.hpp"
#include "rays.hpp"
#include "sampler.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::mesh::detail {
namespace {

void append(Readings& readings, const In<SurfaceDistance>& results) {
    const std::size_t first = readings.distances.size();
    if (first == 0) {
        reserve_to_fill(readings.distances, results.count());
        reserve_to_fill(readings.on_boundary, results.count());
    }
    readings.distances.resize(first + results.count());
    readings.on_boundary.resize(first + results.count());
    const Mapping<const SurfaceDistance> mapped = results.map();
    parallel_for(mapped.size(), 1 << 17, [&, found = mapped.data()](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto [distance, on_boundary] = found[i];
            readings.distances[first + i] = std::isinf(distance) ? std::numeric_limits<float>::quiet_NaN() : distance;
            readings.on_boundary[first + i] = static_cast<std::uint8_t>(on_boundary);
        }
    });
}

/// The standard error of the weighted mean of a power of the magnitudes, and that mean. Neighbouring samples come from
/// neighbouring strata, so their differences show what error the stratification has left.
std::pair<double, double> error_and_mean(const Measurements& measured, float max_distance, bool squares,
                                         bool overlap_only) {
    const std::size_t count = measured.sample_weights.size();
    const auto counts = [&](std::size_t i) {
        return std::abs(measured.samples.distances[i]) < max_distance &&
               !(overlap_only && measured.samples.on_boundary[i] != 0);
    };
    const auto weight = [&](std::size_t i) { return counts(i) ? measured.sample_weights[i] : 0; };
    const auto value = [&](std::size_t i) {
        const double distance = counts(i) ? measured.samples.distances[i] : 0;
        return squares ? distance * distance : std::abs(distance);
    };
    double total = 0;
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
        total += weight(i);
        sum += weight(i) * value(i);
    }
    if (!(total > 0)) {
        return {0, 0};
    }
    double variance = 0;
    double previous = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double term = weight(i) * (1 / total) * (value(i) - sum * (1 / total));
        variance += (term - previous) * (term - previous) / 2;
        previous = term;
    }
    return {std::sqrt(variance), sum / total};
}

/// How many times as many samples would bring the standard errors of the means and RMS values down to 0.25%.
double shortfall(const Measurements& measured, const Method& method) {
    const double relative = 0.0025 / std::sqrt(method.share);
    const double negligible = 1e-7 * method.diagonal + std::numeric_limits<float>::min();
    const bool has_rim = std::ranges::count(measured.samples.on_boundary, 1) > 0;
    double worst = 0;
    for (int overlap_only = 0; overlap_only <= static_cast<int>(has_rim); ++overlap_only) {
        const auto [error, mean] = error_and_mean(measured, method.max_distance, false, overlap_only != 0);
        const auto [square_error, mean_square] = error_and_mean(measured, method.max_distance, true, overlap_only != 0);
        worst = std::max({worst, error / (relative * mean + negligible),
                          square_error / (2 * relative * mean_square + negligible * negligible)});
    }
    return worst * worst;
}

/// Replaces the samples in `measured` by `total` new ones.
void measure_samples(MeasuredMesh& source, const Transform& placement, const Sampler& sampler, std::size_t total,
                     const Meter& meter, const Method& method, Measurements& measured, const Monitor& monitor) {
    const Context context = source.mesh.context();
    measured.samples = {};
    measured.sample_points.clear();
    measured.sample_weights.clear();
    const bool needs_normals = method.along_normals || std::isfinite(method.matching.trusted_distance);
    const double unit_area = sampler.unit_area() * placement.scale * placement.scale;
    const std::size_t pass_size = points_per_pass(context);
    for (std::size_t first = 0; first < total && sampler.has_area(); first += pass_size) {
        monitor.report(static_cast<double>(first) / static_cast<double>(total));
        const Samples samples = sampler.draw(first, std::min(pass_size, total - first), total, needs_normals);
        BufferGPU<SurfaceDistance> results(context, samples.points.count(), uninitialized, {.name = "distances"});
        measure_and_judge(
            meter,
            {.points = samples.points, .placements = source.placement, .noise = source.noise, .peaks = source.peaks},
            samples.normals, method.matching, results);
        append(measured.samples, results);
        if (method.along_normals) {
            follow_normals(meter.mesh(), samples.points, samples.normals, source.placement, source.noise,
                           std::span(measured.samples.distances).subspan(first));
        }
        std::ranges::transform(samples.weights.download(), std::back_inserter(measured.sample_weights),
                               [&](float weight) { return weight * unit_area; });
        if (method.keeps_points) {
            std::vector<std::array<float, 3>> points(samples.points.count());
            samples.points.download(points);
            for (const auto& point : points) {
                measured.sample_points.push_back(placement(plus(source.mesh.origin(), widened(point))));
            }
        }
    }
}

/// Measures a point in the target's device coordinates again, since the search takes no signs.
Finding finding_at(const std::array<float, 3>& position, const Meter& meter) {
    const Context context = meter.mesh().context();
    BufferGPU<SurfaceDistance> result(context, 1, uninitialized);
    meter.measure({.points = BufferGPU<float>(context, position, {.element_size = 3})}, result);
    return {read_one(result).distance, plus(meter.mesh().origin(), widened(position))};
}

/// Samples the faces, searches them for the largest distance, and samples them again if the first were too few.
void measure_faces(MeasuredMesh& source, const Transform& placement, const Meter& meter, const Method& method,
                   Measurements& measured, const Monitor& monitor) {
    const double first_samples = method.counts_shares ? 1 << 18 : 1 << 14;
    const double most_times = (1 << 20) / first_samples;
    const Sampler sampler(source.mesh, whole_surface, VertexDistances{source.distances, read_one(source.peaks).all});
    measured.area = sampler.area() * placement.scale * placement.scale;
    const double count = std::max(method.share * first_samples, 256.0);
    const auto sample = [&](double times, const Monitor& part) {
        measure_samples(source, placement, sampler, static_cast<std::size_t>(times * count), meter, method, measured,
                        part);
    };
    sample(1, monitor.part(0, 0.1));

    const float seen = read_one(source.peaks).all;
    source.follows_peak = method.keeps_points && !method.along_normals;
    measured.bound = search_maximum(source, meter.mesh(), method.diagonal,
                                    probe_budget(source.mesh, meter.mesh(), method.share), monitor.part(0.1, 0.7));
    if (source.peak_position) {
        measured.peak = finding_at(*source.peak_position, meter);
    }
    // A peak far above all that was seen is a feature that the samples have missed, whatever their own errors say.
    const bool has_missed = read_one(source.peaks).all > 2 * seen + 1e-5 * method.diagonal;
    if (const double times = has_missed ? most_times : shortfall(measured, method); times > 1.2) {
        sample(std::min(times, most_times), monitor.part(0.7, 1));
    }
}

} // namespace

void check_options(const CompareOptions& options, bool has_faces) {
    if (!(options.max_distance > 0)) {
        throw ArgumentError(fmt::format("the largest distance {} must be above zero", options.max_distance));
    }
    if (const auto tolerance = options.tolerance; tolerance && !(*tolerance > 0 && std::isfinite(*tolerance))) {
        throw ArgumentError(fmt::format("the tolerance {} must be finite and above zero", *tolerance));
    }
    if (options.tolerance > options.max_distance) {
        throw ArgumentError(fmt::format("the tolerance {} is above the largest distance {}, which would leave out what "
                                        "is within it",
                                        *options.tolerance, options.max_distance));
    }
    if (options.along_normals && !has_faces) {
        throw ArgumentError("distances along normals need a mesh with faces, since no ray can hit a point cloud");
    }
}

Method::Method(const CompareOptions& options)
    : along_normals(options.along_normals), max_distance(static_cast<float>(options.max_distance)),
      counts_shares(options.tolerance || along_normals || std::isfinite(max_distance)),
      keeps_points(options.tolerance.has_value()) {}

double smaller_diagonal(double first, double second) {
    return first > 0 && second > 0 ? std::min(first, second) : std::max(first, second);
}

MeasuredMesh measure_vertices(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                              const Matching& matching, const Peaks& known, const std::optional<In<float>>& normals) {
    const Context context = source.context();
    const std::size_t count = source.positions().count();
    const bool is_cloud = source.triangles().empty();
    MeasuredMesh result{
        source,
        BufferGPU<Placement>(context, std::array{placement_between(source.origin(), placement, meter.mesh().origin())}),
        {context, count, uninitialized, {.name = "vertex distances"}},
        {context, is_cloud ? 0 : count, uninitialized, {.name = "vertices' closest triangles"}},
        BufferGPU<Peaks>(context, std::array{known}),
        std::max(static_cast<float>(placement.scale) * rounding_noise(source), rounding_noise(meter.mesh())),
        matching};
    Queries queries{.points = source.positions(), .placements = result.placement, .peaks = result.peaks};
    if (!is_cloud) {
        queries.is_used = source.is_used();
        queries.nearest = result.nearest;
    }
    if (normals) {
        measure_and_judge(meter, queries, *normals, matching, result.distances);
    } else {
        measure_and_judge(meter, queries, source, matching, result.distances);
    }
    return result;
}

std::size_t probe_budget(const DeviceMesh& source, const DeviceMesh& target, double share) {
    return static_cast<std::size_t>(share * (1 << 20)) + 4 * (source.triangles().count() + target.triangles().count());
}

Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                               const Method& method, const Monitor& monitor, const std::optional<In<float>>& normals) {
    monitor.report(0);
    MeasuredMesh vertices = measure_vertices(source, placement, meter, method.matching, {}, normals);
    Measurements measured{.is_signed = meter.is_signed(), .matching = method.matching};
    append(measured.vertices, vertices.distances);
    if (method.along_normals) {
        monitor.report(0.3);
        const BufferGPU<float> own_normals = normals ? null_buffer<float>(source.context()) : ray_normals(source);
        follow_normals(meter.mesh(), source.positions(), normals.value_or(own_normals.view()), vertices.placement,
                       vertices.noise, measured.vertices.distances);
    }
    if (!source.triangles().empty()) {
        measure_faces(vertices, placement, meter, method, measured, monitor.part(0.6, 1));
    }
    measured.peaks = read_one(vertices.peaks);
    measured.bound = std::max<double>(measured.bound, measured.peaks.all);
    return measured;
}

Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target,
                               const CompareOptions& options, const Monitor& monitor) {
    monitor.report(0);
    // The source's tables come and go before the target's tree is there.
    if (!source.triangles().empty()) {
        source.neighbours();
    }
    const Meter meter(target, options.is_signed);
    monitor.report(0.2);
    Method method(options);
    method.matching = find_matching(source, placement, target);
    method.diagonal =
        smaller_diagonal(placement.scale * source.core_bounds().diagonal(), target.core_bounds().diagonal());
    return measure_direction(source, placement, meter, method, monitor.part(0.3, 1));
}

} // namespace clbuf::mesh::detail
