#pragma once

#include "matcher.hpp"

#include <cmath>
#include <numeric>

namespace clbuf::mesh::alignment {

/// How well the shapes agree in one pose, for each of a ladder of tolerances. Lengths are in the probe's radii, so
/// that shrinking it gains nothing.
class Agreement {
public:
    /// The tolerances rise by half octaves. Below the first, two tessellations of one shape already differ.
    static constexpr std::size_t rungs = 13;
    static constexpr double finest = 0.002;
    /// A sample farther than this from the target says nothing about the pose.
    static constexpr double horizon = 0.2;

    static double tolerance(std::size_t rung) { return finest * std::exp2(0.5 * static_cast<double>(rung)); }

    Agreement() = default;

    Agreement(std::span<const Match> matches, double scale) : samples_(static_cast<double>(matches.size())) {
        const auto unit = static_cast<float>(1 / (finest * scale));
        sample_rungs_.reserve(matches.size());
        for (const Match& match : matches) {
            const float distance = std::abs(match.distance) * unit;
            const bool is_in_sight = match.distance > 0 && distance < static_cast<float>(horizon / finest);
            const std::size_t rung = distance < 1  ? 0
                                     : is_in_sight ? std::min<std::size_t>(std::ilogb(distance * distance) + 1, rungs)
                                                   : rungs;
            within_[rung] += distance < 1 || is_in_sight ? 1 : 0;
            sample_rungs_.push_back(static_cast<std::uint8_t>(rung));
        }
        std::partial_sum(within_.begin(), within_.end(), within_.begin());
        for (std::size_t rung = 1; rung < rungs; ++rung) {
            rung_ = score(rung) > score(rung_) ? rung : rung_;
        }
    }

    double samples() const { return samples_; }

    /// The share of the samples that lie on the target, within a tolerance.
    double support(std::size_t rung) const { return within_[rung] / samples_; }
    /// The share that lie over or under the target, and not within the tolerance. Those beyond its rim do not count.
    double conflict(std::size_t rung) const { return (within_[rungs] - within_[rung]) / samples_; }

    /// How many of the same samples lie within a tolerance here, and beyond twice that in another pose.
    double kept_from(const Agreement& other, std::size_t rung) const {
        return std::transform_reduce(
            sample_rungs_.begin(), sample_rungs_.end(), other.sample_rungs_.begin(), 0, std::plus(),
            [&](std::uint8_t here, std::uint8_t there) { return int{here <= rung && there > rung + 2}; });
    }

    // These are for the tolerance that suits the fit: about that of the noise, or of the shapes' difference.

    std::size_t rung() const { return rung_; }
    double tolerance() const { return tolerance(rung_); }
    double support() const { return support(rung_); }
    double conflict() const { return conflict(rung_); }
    /// The evidence for the pose: about 1 for two faces, and above 3 for two scans of one object.
    double score() const { return score(rung_); }

private:
    double score(std::size_t rung) const {
        // A nearly symmetric part that is turned over can cover more of a partial scan than it does in its true place.
        // Only its conflicts give it away, so they weigh heavily. A few are assumed, lest a tiny overlap look perfect.
        const double purity = support(rung) / (support(rung) + 32 * (conflict(rung) + 0.004 + 1 / samples_));
        // A close fit is convincing on a small overlap, but a loose one only if it covers most of the probe.
        const double looseness = static_cast<double>(rung) / (rungs - 1);
        return horizon / tolerance(rung) * purity * std::pow(support(rung), 0.5 + looseness * looseness);
    }

    std::array<std::uint32_t, rungs + 1> within_{};
    /// For each sample, the first tolerance that holds it, or `rungs`.
    std::vector<std::uint8_t> sample_rungs_;
    double samples_ = 1;
    std::size_t rung_ = 0;
};

} // namespace clbuf::mesh::alignment
