#pragma once

#include "fitter.hpp"
#include "voting.hpp"

#include <clbuf/mesh/align.hpp>

namespace clbuf::mesh::alignment {

/// Poses that are closer than this, in the probe's radii, count as one.
constexpr double same_pose = 0.06;

/// Looks for the poses of one scan on another, at about the scale of a given pose.
class Search {
public:
    Search(Matcher& matcher, const AlignOptions& options) : matcher_(matcher), options_(options) {}

    /// Fits the given pose and no other.
    Candidate polished(const Pose& given, const Monitor& monitor);

    /// A few distinct poses that fit well, the best first. What became of the given pose is among them, if anything.
    std::vector<Candidate> finalists(const Pose& given, const Effort& effort, const Monitor& monitor);

    /// What becomes of `found` when it is slid the ways that its matches resist least. False fits lie along those
    /// valleys, and so do the equal fits of a shape that can slide.
    std::vector<Candidate> neighbours(const Candidate& found, const Monitor& monitor);

    /// The best fit of the probe's mirror image near `found`.
    Candidate mirror_image(const Candidate& found, const Monitor& monitor);

    /// The final fit, on all the samples.
    void finish(Candidate& candidate, const Monitor& monitor);

    std::size_t iterations() const { return iterations_; }

private:
    void run(std::span<Candidate> candidates, std::size_t samples, std::size_t iterations, const Monitor& monitor);
    void approach(std::span<Candidate> candidates, std::size_t samples, const Monitor& monitor);
    std::vector<Candidate> best_of(std::vector<Candidate> candidates, std::size_t most, double least_share) const;

    Matcher& matcher_;
    const AlignOptions& options_;
    std::size_t iterations_ = 0;
};

} // namespace clbuf::mesh::alignment
