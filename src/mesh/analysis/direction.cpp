#include "direction.hpp"

#include "../geometry/host_memory.hpp"
#include "../geometry/primitives.hpp"
#include "sampler.hpp"
#include "statistics.hpp"

#include <clbuf/mesh/threads.hpp>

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
std::pair<double, double> error_and_mean(const Measurements& measured, bool squares, bool overlap_only) {
    const std::size_t count = measured.sample_weights.size();
    const auto weight = [&](std::size_t i) {
        return overlap_only && measured.samples.on_boundary[i] != 0 ? 0 : measured.sample_weights[i];
    };
    const auto value = [&](std::size_t i) {
        const double distance = measured.samples.distances[i];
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
double shortfall(const Measurements& measured, const Effort& effort) {
    const double relative = 0.0025 / std::sqrt(effort.share);
    const double negligible = 1e-7 * effort.diagonal + std::numeric_limits<float>::min();
    const bool has_rim = std::ranges::count(measured.samples.on_boundary, 1) > 0;
    double worst = 0;
    for (int overlap_only = 0; overlap_only <= static_cast<int>(has_rim); ++overlap_only) {
        const auto [error, mean] = error_and_mean(measured, false, overlap_only != 0);
        const auto [square_error, mean_square] = error_and_mean(measured, true, overlap_only != 0);
        worst = std::max({worst, error / (relative * mean + negligible),
                          square_error / (2 * relative * mean_square + negligible * negligible)});
    }
    return worst * worst;
}

/// Replaces the samples in `measured` by `total` new ones. `scale` is that of the source's placement.
void measure_samples(MeasuredMesh& source, double scale, const Sampler& sampler, std::size_t total, const Meter& meter,
                     bool keeps_points, Measurements& measured, const Monitor& monitor) {
    const Context context = source.mesh.context();
    measured.samples = {};
    measured.sample_points.clear();
    measured.sample_weights.clear();
    const std::size_t pass_size = points_per_pass(context);
    for (std::size_t first = 0; first < total && sampler.has_area(); first += pass_size) {
        monitor.report(static_cast<double>(first) / static_cast<double>(total));
        const Samples samples = sampler.draw(first, std::min(pass_size, total - first), total);
        BufferGPU<SurfaceDistance> results(context, samples.points.count(), uninitialized, {.name = "distances"});
        meter.measure(
            {.points = samples.points, .placements = source.placement, .noise = source.noise, .peaks = source.peaks},
            results);
        append(measured.samples, results);
        std::ranges::transform(samples.weights.download(), std::back_inserter(measured.sample_weights),
                               [unit = sampler.unit_area() * scale * scale](float weight) { return weight * unit; });
        if (keeps_points) {
            std::vector<std::array<float, 3>> points(samples.points.count());
            samples.points.download(points);
            for (const auto& point : points) {
                measured.sample_points.push_back(plus(source.mesh.origin(), widened(point)));
            }
        }
    }
}

/// Samples the faces, searches them for the largest distance, and samples them again if the first were too few.
void measure_faces(MeasuredMesh& source, double scale, const Meter& meter, const Effort& effort, Measurements& measured,
                   const Monitor& monitor) {
    constexpr double first_samples = 1 << 14;
    constexpr double most_times = 64;
    const Sampler sampler(source.mesh, whole_surface, VertexDistances{source.distances, read_one(source.peaks).all});
    measured.area = sampler.area() * scale * scale;
    const double count = std::max(effort.share * first_samples, 256.0);
    const auto sample = [&](double times, const Monitor& part) {
        measure_samples(source, scale, sampler, static_cast<std::size_t>(times * count), meter, effort.keeps_points,
                        measured, part);
    };
    sample(1, monitor.part(0, 0.1));

    const float seen = read_one(source.peaks).all;
    measured.bound = search_maximum(source, meter.mesh(), effort.diagonal,
                                    probe_budget(source.mesh, meter.mesh(), effort.share), monitor.part(0.1, 0.7));
    // A peak far above all that was seen is a feature that the samples have missed, whatever their own errors say.
    const bool has_missed = read_one(source.peaks).all > 2 * seen + 1e-5 * effort.diagonal;
    if (const double times = has_missed ? most_times : shortfall(measured, effort); times > 1.2) {
        sample(std::min(times, most_times), monitor.part(0.7, 1));
    }
}

/// The figures of all the readings, and of those in the overlap.
SurfaceDeviation figures_of(const Readings& readings, std::span<const double> weights) {
    const SurfaceStatistics all = weighted_statistics({readings.distances, {}, weights});
    const bool has_rim = std::ranges::find(readings.on_boundary, 1) != readings.on_boundary.end();
    return {all, has_rim ? weighted_statistics({readings.distances, readings.on_boundary, weights}) : all};
}

} // namespace

double smaller_diagonal(double first, double second) {
    return first > 0 && second > 0 ? std::min(first, second) : std::max(first, second);
}

MeasuredMesh measure_vertices(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                              const Peaks& known) {
    const Context context = source.context();
    const std::size_t count = source.positions().count();
    const bool is_cloud = source.triangles().empty();
    MeasuredMesh result{
        source,
        BufferGPU<Placement>(context, std::array{placement_between(source.origin(), placement, meter.mesh().origin())}),
        {context, count, uninitialized, {.name = "vertex distances"}},
        {context, is_cloud ? 0 : count, uninitialized, {.name = "vertices' closest triangles"}},
        BufferGPU<Peaks>(context, std::array{known}),
        std::max(static_cast<float>(placement.scale) * rounding_noise(source), rounding_noise(meter.mesh()))};
    Queries queries{.points = source.positions(), .placements = result.placement, .peaks = result.peaks};
    if (!is_cloud) {
        queries.is_used = source.is_used();
        queries.nearest = result.nearest;
    }
    meter.measure(queries, result.distances);
    return result;
}

std::size_t probe_budget(const DeviceMesh& source, const DeviceMesh& target, double share) {
    return static_cast<std::size_t>(share * (1 << 20)) + 4 * (source.triangles().count() + target.triangles().count());
}

Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                               const Effort& effort, const Monitor& monitor) {
    monitor.report(0);
    MeasuredMesh vertices = measure_vertices(source, placement, meter);
    Measurements measured;
    append(measured.vertices, vertices.distances);
    if (!source.triangles().empty()) {
        measure_faces(vertices, placement.scale, meter, effort, measured, monitor.part(0.6, 1));
    }
    measured.peaks = read_one(vertices.peaks);
    measured.bound = std::max<double>(measured.bound, measured.peaks.all);
    return measured;
}

Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target,
                               bool is_signed, const Monitor& monitor) {
    monitor.report(0);
    // The source's tables come and go before the target's tree is there.
    source.neighbours();
    const Meter meter(target, is_signed);
    const double diagonal =
        smaller_diagonal(placement.scale * source.core_bounds().diagonal(), target.core_bounds().diagonal());
    return measure_direction(source, placement, meter, {.diagonal = diagonal}, monitor.part(0.3, 1));
}

Deviation summarise(Measurements measured, double unit) {
    if (unit != 1) {
        for (Readings* readings : {&measured.vertices, &measured.samples}) {
            for (float& distance : readings->distances) {
                distance = static_cast<float>(unit * distance);
            }
        }
    }
    const auto [all, overlap] = figures_of(measured.vertices, {});
    Deviation deviation{std::move(measured.vertices.distances), std::move(measured.vertices.on_boundary), all, overlap};
    if (!measured.sample_weights.empty()) {
        SurfaceDeviation& surface = deviation.surface.emplace(figures_of(measured.samples, measured.sample_weights));
        surface.overlap.area = measured.area * unit * unit * (surface.overlap.area / surface.all.area);
        surface.all.area = measured.area * unit * unit;
        // The extremes of a surface include its vertices, and whatever the search has found.
        const auto extend = [&](SurfaceStatistics& figures, const Statistics& of_vertices, float peak) {
            if (figures.count > 0) {
                figures.max = static_cast<float>(unit * peak);
                figures.min = of_vertices.count > 0 ? std::min(figures.min, of_vertices.min) : figures.min;
            }
        };
        extend(surface.all, all, measured.peaks.all);
        extend(surface.overlap, overlap, measured.peaks.overlap);
    }
    return deviation;
}

} // namespace clbuf::mesh::detail
