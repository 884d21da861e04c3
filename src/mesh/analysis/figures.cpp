#include "figures.hpp"

#include "statistics.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::mesh::detail {
namespace {

/// The figures of all the readings, and of those in the overlap.
SurfaceDeviation figures_of(const Readings& readings, std::span<const double> weights) {
    const SurfaceStatistics all = weighted_statistics({readings.distances, {}, weights});
    const bool has_rim = std::ranges::find(readings.on_boundary, 1) != readings.on_boundary.end();
    return {all, has_rim ? weighted_statistics({readings.distances, readings.on_boundary, weights}) : all};
}

/// Brings all lengths to B's units, and leaves out the distances that are then beyond the limit.
void convert_lengths(Measurements& measured, double unit, double max_distance) {
    const auto convert = [&](float& distance) {
        distance = static_cast<float>(unit * distance);
        if (std::abs(distance) > static_cast<float>(max_distance)) {
            distance = std::numeric_limits<float>::infinity();
        }
    };
    std::ranges::for_each(measured.vertices.distances, convert);
    std::ranges::for_each(measured.samples.distances, convert);
    convert(measured.peaks.all);
    convert(measured.peaks.overlap);
    if (measured.peak) {
        convert(measured.peak->distance);
    }
    measured.bound *= unit;
    measured.area *= unit * unit;
    measured.matching.trusted_distance *= static_cast<float>(unit);
    measured.matching.size *= static_cast<float>(unit);
}

/// The share of the samples' area, or else of the vertices, that `is_wanted` among those that `is_counted`. Both take a
/// distance and whether it is outside the overlap.
template <class Counted, class Wanted>
std::optional<double> share_of(const Measurements& measured, Counted is_counted, Wanted is_wanted) {
    const bool by_area = !measured.sample_weights.empty();
    const auto& [distances, is_outside] = by_area ? measured.samples : measured.vertices;
    double counted = 0;
    double wanted = 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        if (is_counted(distances[i], is_outside[i] != 0)) {
            const double weight = by_area ? measured.sample_weights[i] : 1;
            counted += weight;
            wanted += is_wanted(distances[i]) ? weight : 0;
        }
    }
    return counted > 0 ? std::optional(wanted / counted) : std::nullopt;
}

bool is_measured(float distance, bool /*is_outside*/) {
    return !std::isnan(distance);
}

/// Finds the extremes among the vertices, the samples and the peak of the search.
void find_extremes(ToleranceCheck& check, const Measurements& measured, const Transform& to_b,
                   const VertexLocator& locate) {
    const auto offer = [&](std::span<const float> distances, const VertexLocator& position_of) {
        std::size_t lowest = 0;
        std::size_t highest = 0;
        for (std::size_t i = 0; i < distances.size(); ++i) {
            if (std::isfinite(distances[i])) {
                const bool is_first = !std::isfinite(distances[lowest]);
                lowest = is_first || distances[i] < distances[lowest] ? i : lowest;
                highest = is_first || distances[i] > distances[highest] ? i : highest;
            }
        }
        if (distances.empty() || !std::isfinite(distances[lowest])) {
            return;
        }
        if (!check.lowest || distances[lowest] < check.lowest->distance) {
            check.lowest = {distances[lowest], to_b(position_of(lowest))};
        }
        if (!check.highest || distances[highest] > check.highest->distance) {
            check.highest = {distances[highest], to_b(position_of(highest))};
        }
    };
    offer(measured.vertices.distances, locate);
    offer(measured.samples.distances, [&](std::size_t sample) { return measured.sample_points[sample]; });
    if (const auto& peak = measured.peak) {
        offer({&peak->distance, 1}, [&](std::size_t) { return peak->position; });
    }
}

ToleranceCheck check_tolerance(const Measurements& measured, double tolerance) {
    const auto is_within = [limit = static_cast<float>(tolerance)](float distance) {
        return std::abs(distance) <= limit;
    };
    const auto is_in_overlap = [](float distance, bool is_outside) { return !std::isnan(distance) && !is_outside; };
    ToleranceCheck check{share_of(measured, is_measured, is_within).value_or(0),
                         share_of(measured, is_in_overlap, is_within)};
    // A vertex or the search may have found a fault that is too small for any sample to fall on.
    const auto is_beyond = [&](float distance) { return !std::isnan(distance) && !is_within(distance); };
    if (!measured.sample_weights.empty() &&
        (is_beyond(measured.peaks.all) || std::ranges::any_of(measured.vertices.distances, is_beyond))) {
        check.within = std::min(check.within, 1 - 0.5 / static_cast<double>(measured.sample_weights.size()));
    }
    // The search settles for a bound that is 0.1% above the maximum.
    check.is_all_within = check.within == 1 && measured.bound <= 1.001 * tolerance;
    return check;
}

} // namespace

Deviation summarise(Measurements measured, const CompareOptions& options, const Transform& to_b,
                    const VertexLocator& locate) {
    if (to_b.scale != 1 || std::isfinite(options.max_distance)) {
        convert_lengths(measured, to_b.scale, options.max_distance);
    }
    const auto [all, overlap] = figures_of(measured.vertices, {});
    Deviation deviation{.all = all, .overlap = overlap, .is_signed = measured.is_signed, .matching = measured.matching};
    if (options.along_normals || std::isfinite(options.max_distance)) {
        const auto is_left_out = [](float distance) { return std::isinf(distance); };
        deviation.left_out = {static_cast<std::size_t>(std::ranges::count_if(measured.vertices.distances, is_left_out)),
                              share_of(measured, is_measured, is_left_out).value_or(0)};
    }
    if (options.tolerance) {
        find_extremes(deviation.tolerance.emplace(check_tolerance(measured, *options.tolerance)), measured, to_b,
                      locate);
    }
    if (!measured.sample_weights.empty()) {
        SurfaceDeviation& surface = deviation.surface.emplace(figures_of(measured.samples, measured.sample_weights));
        const double area = measured.area * (1 - deviation.left_out.share);
        surface.overlap.area = surface.all.area > 0 ? area * (surface.overlap.area / surface.all.area) : 0;
        surface.all.area = area;
        // The extremes of a surface include its vertices, and whatever the search has found of closest distances.
        const auto extend = [&](SurfaceStatistics& figures, const Statistics& of_vertices, float peak) {
            if (figures.count > 0) {
                const bool has_peak = !options.along_normals && std::isfinite(peak);
                figures.max = has_peak ? peak : std::max(figures.max, of_vertices.max);
                figures.min = of_vertices.count > 0 ? std::min(figures.min, of_vertices.min) : figures.min;
            }
        };
        extend(surface.all, all, measured.peaks.all);
        extend(surface.overlap, overlap, measured.peaks.overlap);
    }
    deviation.distances = std::move(measured.vertices.distances);
    deviation.on_boundary = std::move(measured.vertices.on_boundary);
    return deviation;
}

} // namespace clbuf::mesh::detail
