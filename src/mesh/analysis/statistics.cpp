#include "statistics.hpp"

#include <clbuf/mesh/threads.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace clbuf::mesh {
namespace detail {
namespace {

/// Folds each chunk of the population into its own copy of `empty`, on several threads.
template <class Total, class Add>
std::vector<Total> fold_chunks(const Population& population, const Total& empty, Add add) {
    constexpr std::size_t grain = 1 << 18;
    std::vector<Total> totals((population.distances.size() + grain - 1) / grain);
    parallel_for(population.distances.size(), grain, [&](std::size_t begin, std::size_t end) {
        const auto [distances, is_excluded, weights] = population;
        Total total = empty;
        for (std::size_t i = begin; i < end; ++i) {
            if (std::isfinite(distances[i]) && (is_excluded.empty() || is_excluded[i] == 0)) {
                add(total, distances[i], weights.empty() ? 1 : weights[i]);
            }
        }
        totals[begin / grain] = std::move(total);
    });
    return totals;
}

/// For each of `depths`, the magnitude that has that much weight below it. Magnitudes order as their bits do, so three
/// histograms narrow each one down to a single float.
std::vector<float> magnitudes_at(const Population& population, std::vector<double> depths) {
    constexpr std::uint32_t bins = 2048;
    std::vector<std::uint32_t> found(depths.size());
    for (const unsigned shift : {22U, 11U, 0U}) {
        std::vector<std::uint32_t> prefixes = found;
        prefixes.erase(std::unique(prefixes.begin(), prefixes.end()), prefixes.end());
        // A magnitude with none of the prefixes goes to one more histogram, which nobody reads.
        const auto histogram_of = [&](std::uint32_t prefix) {
            std::size_t index = prefixes.size();
            for (std::size_t i = 0; i < prefixes.size(); ++i) {
                index = prefixes[i] == prefix ? i : index;
            }
            return index * bins;
        };
        const auto chunks = fold_chunks(population, std::vector<double>((prefixes.size() + 1) * bins),
                                        [&](std::vector<double>& histograms, float distance, double weight) {
                                            const auto digits =
                                                std::bit_cast<std::uint32_t>(std::abs(distance)) >> shift;
                                            histograms[histogram_of(digits / bins) + digits % bins] += weight;
                                        });
        for (std::size_t i = 0; i < depths.size(); ++i) {
            const std::size_t histogram = histogram_of(found[i]);
            std::uint32_t chosen = 0;
            double chosen_weight = 0;
            // If rounding leaves some depth over, the last bin that holds anything takes it.
            for (std::uint32_t bin = 0; bin < bins && depths[i] >= chosen_weight; ++bin) {
                double weight = 0;
                for (const std::vector<double>& chunk : chunks) {
                    weight += chunk[histogram + bin];
                }
                if (weight > 0) {
                    depths[i] -= std::exchange(chosen_weight, weight);
                    chosen = bin;
                }
            }
            found[i] = found[i] * bins + chosen;
        }
    }
    std::vector<float> magnitudes(found.size());
    std::ranges::transform(found, magnitudes.begin(), [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
    return magnitudes;
}

struct Moments {
    std::size_t count = 0;
    double weight = 0, sum = 0, signed_sum = 0;
    /// Of the magnitudes less one of them, which keeps a small spread from cancelling.
    double shifted_squares = 0;
    float least = std::numeric_limits<float>::infinity();
    float most = 0;
};

Moments moments_about(const Population& population, double centre) {
    Moments all;
    for (const Moments& chunk : fold_chunks(population, all, [centre](Moments&total, float distance, double weight) {
             const float magnitude = std::abs(distance);
             total = {total.count + 1,
                      total.weight + weight,
                      total.sum + weight * magnitude,
                      total.signed_sum + weight * distance,
                      total.shifted_squares + weight * (magnitude - centre) * (magnitude - centre),
                      std::min(total.least, magnitude),
                      std::max(total.most, magnitude)};
         })) {
        all = {all.count + chunk.count,
               all.weight + chunk.weight,
               all.sum + chunk.sum,
               all.signed_sum + chunk.signed_sum,
               all.shifted_squares + chunk.shifted_squares,
               std::min(all.least, chunk.least),
               std::max(all.most, chunk.most)};
    }
    return all;
}

double first_magnitude(const Population& population) {
    for (std::size_t i = 0; i < population.distances.size(); ++i) {
        if (std::isfinite(population.distances[i]) &&
            (population.is_excluded.empty() || population.is_excluded[i] == 0)) {
            return std::abs(population.distances[i]);
        }
    }
    return 0;
}

} // namespace

SurfaceStatistics weighted_statistics(const Population& population) {
    const double centre = first_magnitude(population);
    const Moments moments = moments_about(population, centre);
    SurfaceStatistics result;
    if (!(moments.weight > 0)) {
        return result;
    }
    result.count = moments.count;
    result.area = moments.weight;
    result.mean = moments.sum / moments.weight;
    result.signed_mean = moments.signed_sum / moments.weight;
    const double offset = result.mean - centre;
    result.standard_deviation = std::sqrt(std::max(moments.shifted_squares / moments.weight - offset * offset, 0.0));
    result.rms = std::hypot(result.mean, result.standard_deviation);
    result.min = moments.least;
    result.max = moments.most;

    // Each percentile lies between two depths. With weights they are the same one.
    constexpr std::array shares{0.5, 0.75, 0.95};
    const bool interpolates = population.weights.empty();
    const auto rank = [&](std::size_t i) { return shares.at(i) * (moments.weight - (interpolates ? 1 : 0)); };
    std::vector<double> depths;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        depths.push_back(interpolates ? std::floor(rank(i)) : rank(i));
        depths.push_back(interpolates ? std::ceil(rank(i)) : rank(i));
    }
    const std::vector<float> found = magnitudes_at(population, depths);
    const auto percentile = [&](std::size_t i) {
        return std::lerp(double{found[2 * i]}, double{found[2 * i + 1]}, rank(i) - depths[2 * i]);
    };
    result.median = percentile(0);
    result.p75 = percentile(1);
    result.p95 = percentile(2);
    return result;
}

} // namespace detail

Statistics statistics(const std::vector<float>& distances) {
    return detail::weighted_statistics({.distances = distances});
}

} // namespace clbuf::mesh
