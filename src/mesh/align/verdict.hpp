#pragma once

#include "search.hpp"

namespace clbuf::mesh::alignment {

/// A rival pose must score at least this share of the best one's to put it in doubt.
constexpr double rival_share = 0.72;

/// Whether the mirror `image` of the probe agrees so much better than its best `fit` that the two are of opposite
/// hands.
bool is_mirrored(const Agreement& fit, const Agreement& image);

/// Weighs poses against each other.
class Judge {
public:
    /// With `trusts_given`, the caller vouches that the right pose is the one near `given`.
    Judge(Matcher& matcher, Pose given, bool trusts_given)
        : matcher_(matcher), given_(std::move(given)), trusts_given_(trusts_given) {}

    /// Measures the candidates again where they lie, on enough samples to tell nearly symmetric poses apart. The other
    /// functions take only candidates that were measured so.
    std::vector<Candidate> measured(std::vector<Candidate> candidates);

    /// The one that fits best or, of several that fit equally well, the one that is turned least from the given pose.
    Candidate choose(std::span<const Candidate> candidates) const;

    /// Whether `best` is right, given what became of it when it was `slid`, and what else the search has `found`.
    AlignOutcome outcome(const Candidate& best, std::span<const Candidate> slid,
                         std::span<const Candidate> found) const;

private:
    bool is_in_place(const Candidate& candidate, const Candidate& top) const;
    bool are_apart(const Candidate& other, const Candidate& best) const;
    bool is_rival(const Candidate& other, const Candidate& best) const;
    bool are_symmetric(const Candidate& other, const Candidate& best) const;

    Matcher& matcher_;
    Pose given_;
    bool trusts_given_;
};

} // namespace clbuf::mesh::alignment
