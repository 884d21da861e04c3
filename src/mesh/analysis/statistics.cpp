#include <clbuf/mesh/statistics.hpp>

#include <algorithm>
#include <cmath>

namespace clbuf::mesh {

Statistics statistics(std::vector<float> distances) {
    std::erase_if(distances, [](float distance) { return std::isnan(distance); });
    Statistics result;
    result.count = distances.size();
    if (distances.empty()) {
        return result;
    }
    const auto count = static_cast<double>(distances.size());
    double sum = 0;
    double signed_sum = 0;
    for (float& distance : distances) {
        signed_sum += distance;
        distance = std::abs(distance);
        sum += distance;
    }
    result.mean = sum / count;
    result.signed_mean = signed_sum / count;

    double squares = 0;
    float least = distances[0];
    float most = distances[0];
    for (const float distance : distances) {
        squares += (distance - result.mean) * (distance - result.mean);
        least = std::min(least, distance);
        most = std::max(most, distance);
    }
    result.standard_deviation = std::sqrt(squares / count);
    result.rms = std::hypot(result.mean, result.standard_deviation);
    result.min = least;
    result.max = most;

    // In rising order, each percentile searches only above the one before.
    auto unsorted = distances.begin();
    const auto percentile = [&](double share) {
        const double rank = share * (count - 1);
        const auto below = distances.begin() + static_cast<std::ptrdiff_t>(rank);
        std::nth_element(unsorted, below, distances.end());
        unsorted = below;
        const float above = below + 1 == distances.end() ? *below : *std::min_element(below + 1, distances.end());
        return std::lerp(double{*below}, double{above}, rank - std::floor(rank));
    };
    result.median = percentile(0.5);
    result.p75 = percentile(0.75);
    result.p95 = percentile(0.95);
    return result;
}

} // namespace clbuf::mesh
