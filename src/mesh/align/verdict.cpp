#include "verdict.hpp"

#include <algorithm>

namespace clbuf::mesh::alignment {
namespace {

constexpr std::size_t judged_samples = 4096;

double score_of(const Candidate& candidate) {
    return candidate.agreement.score();
}

/// Whether `other` leaves a part of the probe off the target, while `best` has nearly all of it on. Comparing sample by
/// sample shows a keyway that noise and debris hide from a score.
bool misses_more(const Agreement& other, const Agreement& best) {
    for (std::size_t rung = best.rung(); rung < std::min(best.rung() + 3, Agreement::rungs - 2); ++rung) {
        if (best.support(rung) > 0.75 && best.kept_from(other, rung) > 4 * other.kept_from(best, rung) + 8) {
            return true;
        }
    }
    return false;
}

/// Whether `other` has clearly more conflicts. It gets the next wider tolerance, because its pose may be rougher.
bool conflicts_more(const Agreement& other, const Agreement& best) {
    const std::size_t rung = std::min(best.rung() + 1, Agreement::rungs - 1);
    return other.conflict(rung) >
           1.5 * best.conflict() + 3 * std::sqrt((best.conflict() + 1 / best.samples()) / best.samples());
}

/// Whether `other` fits as well as `top` to within one step of the tolerances.
bool comes_close(const Candidate& other, const Candidate& top) {
    return score_of(other) > 0.6 * score_of(top) && !misses_more(other.agreement, top.agreement);
}

/// The candidate with the highest score, unless one that comes close covers more of the probe.
const Candidate& top_of(std::span<const Candidate> candidates) {
    const Candidate* top = &*std::ranges::max_element(candidates, {}, score_of);
    for (const Candidate& candidate : candidates) {
        if (comes_close(candidate, *top) && misses_more(top->agreement, candidate.agreement)) {
            top = &candidate;
        }
    }
    return *top;
}

/// Whether a motion takes all of a scan onto itself, to within `tolerance` of its radii.
bool is_symmetry(const Scan& scan, const Pose& motion, double tolerance, std::size_t samples) {
    Matcher matcher(scan, scan, samples);
    const auto is_off = [&](const Match& match) { return std::abs(match.distance) > tolerance; };
    return static_cast<std::size_t>(
               std::ranges::count_if(matcher.match({&motion, 1}, samples, 2 * tolerance), is_off)) <= samples / 256;
}

bool is_partial(const Agreement& fit) {
    return fit.support() + fit.conflict() < 0.8;
}

/// The share of a fit's score that puts it in doubt. A part that is turned over overlaps with many conflicts, and so
/// does a damaged one in its true place; but only the first fits nearly as well in other ways.
double doubtful_share(const Agreement& fit) {
    const double conflicts = is_partial(fit) ? fit.conflict() / fit.support() : 0;
    return std::lerp(rival_share, 0.3, std::clamp((conflicts - 0.12) / 0.15, 0.0, 1.0));
}

/// Unrelated shapes can be made to agree loosely over half of themselves, and closely over some flat faces.
bool could_be_chance(const Agreement& fit) {
    const double least_score = std::lerp(1.5, 0.3, std::clamp((fit.support() - 0.45) / 0.35, 0.0, 1.0));
    return fit.score() < least_score || (is_partial(fit) && fit.conflict() > 0.4 * fit.support());
}

} // namespace

bool is_mirrored(const Agreement& fit, const Agreement& image) {
    // Two subjects of a symmetric kind fit well, and by chance one's small asymmetries can mirror the other's.
    const double least_gain = std::lerp(2.5, 8, std::clamp(fit.score() - 2, 0.0, 1.0));
    return image.score() > least_gain * fit.score() && image.support() > 0.75;
}

std::vector<Candidate> Judge::measured(std::vector<Candidate> candidates) {
    const std::size_t count = std::min(matcher_.samples().size(), judged_samples);
    std::vector<Pose> poses;
    double largest_scale = 0;
    for (const Candidate& candidate : candidates) {
        poses.push_back(candidate.pose);
        largest_scale = std::max(largest_scale, scale_of(candidate.pose));
    }
    const std::span<const Match> matches = matcher_.match(poses, count, Agreement::horizon * largest_scale);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        candidates[i].agreement = Agreement(matches.subspan(i * count, count), scale_of(poses[i]));
    }
    return candidates;
}

Candidate Judge::choose(std::span<const Candidate> candidates) const {
    const Candidate& top = top_of(candidates);
    const auto cosine_of_turn = [&](const Candidate& candidate) {
        const double trace = candidate.pose.linear().cwiseProduct(given_.linear()).sum();
        return (trace / (scale_of(candidate.pose) * scale_of(given_)) - 1) / 2;
    };
    const Candidate* chosen = &top;
    for (const Candidate& candidate : candidates) {
        if (is_in_place(candidate, top)) {
            return candidate;
        }
        // A pose near the given one has the benefit of the doubt.
        const bool is_as_good =
            comes_close(candidate, top) &&
            (score_of(candidate) > 0.96 * score_of(top) || (candidate.is_given && cosine_of_turn(candidate) > 0.8));
        if (is_as_good && cosine_of_turn(candidate) > cosine_of_turn(*chosen) + 0.01) {
            chosen = &candidate;
        }
    }
    return *chosen;
}

AlignOutcome Judge::outcome(const Candidate& best, std::span<const Candidate> slid,
                            std::span<const Candidate> found) const {
    const Candidate& top = top_of(found);
    const auto has_rival = [&](std::span<const Candidate> others) {
        return std::ranges::any_of(others, [&](const Candidate& other) { return is_rival(other, best); });
    };
    const bool is_trusted = trusts_given_ || is_in_place(best, top);
    if (trusts_given_ && !is_in_place(best, top) && !could_be_chance(top.agreement) && !is_rival(best, top) &&
        is_rival(top, best)) {
        return AlignOutcome::local_minimum;
    }
    if (best.state == Candidate::State::lost || best.agreement.support() < 0.1) {
        return AlignOutcome::no_overlap;
    }
    // A shape that can slide may never come to rest, and is judged by where it slides to.
    const auto fits_too = [&](const Candidate& other) { return are_apart(other, best) && comes_close(other, best); };
    if (best.state == Candidate::State::moving && std::ranges::none_of(slid, fits_too)) {
        return AlignOutcome::iteration_limit;
    }
    if (trusts_given_ ? best.agreement.score() < 0.25 : could_be_chance(best.agreement)) {
        return AlignOutcome::poor_fit;
    }
    return has_rival(slid) || (!is_trusted && has_rival(found)) ? AlignOutcome::ambiguous : AlignOutcome::converged;
}

/// Scans that already fit as they were given stay so, even if they could overlap more; but not if they can coincide.
bool Judge::is_in_place(const Candidate& candidate, const Candidate& top) const {
    const bool top_coincides = top.agreement.support() > 0.97 && std::abs(std::log(scale_of(top.pose))) < 0.03;
    return candidate.is_given && !(top_coincides && misses_more(candidate.agreement, top.agreement)) &&
           matcher_.probe().distance_between(candidate.pose, given_) < same_pose &&
           candidate.agreement.support() > 0.1 && !could_be_chance(candidate.agreement) &&
           !conflicts_more(candidate.agreement, top.agreement);
}

bool Judge::are_apart(const Candidate& other, const Candidate& best) const {
    // Shapes that differ leave the pose uncertain by about as much.
    const double looseness = std::max(best.agreement.tolerance(), other.agreement.tolerance());
    return matcher_.probe().distance_between(best.pose, other.pose) > std::max(same_pose, 1.5 * looseness);
}

bool Judge::is_rival(const Candidate& other, const Candidate& best) const {
    return are_apart(other, best) && score_of(other) > doubtful_share(best.agreement) * score_of(best) &&
           !misses_more(other.agreement, best.agreement) && !are_symmetric(other, best);
}

bool Judge::are_symmetric(const Candidate& other, const Candidate& best) const {
    const Scan& probe = matcher_.probe();
    const Scan& target = matcher_.target();
    const double scale = scale_of(best.pose);
    const double tolerance = std::clamp(2 * best.agreement.tolerance(), 0.01, 0.03);
    const std::size_t samples = std::min(matcher_.samples().size(), judged_samples);
    // The symmetry of a mere piece is not that of the part that it was cut from.
    const bool is_probe_whole = probe.area * scale * scale > 0.8 * target.area;
    return is_symmetry(target, other.pose * best.pose.inverse(), tolerance, samples) ||
           (is_probe_whole && is_symmetry(probe, best.pose.inverse() * other.pose, tolerance, samples));
}

} // namespace clbuf::mesh::alignment
