#include "search.hpp"

#include <clbuf/mesh/threads.hpp>

#include <algorithm>

namespace clbuf::mesh::alignment {
namespace {

/// The starts that need no votes: as given, centre on centre, and with the principal axes matched.
std::vector<Candidate> plain_starts(const Scan& probe, const Scan& target, const Pose& given) {
    const double scale = scale_of(given);
    std::vector<Candidate> starts;
    if (given.translation().norm() < 2 * (1 + scale)) {
        starts.push_back({.pose = given, .is_given = true});
    }
    Pose centred = given;
    centred.translation().setZero();
    starts.push_back({.pose = centred, .is_given = true});
    if (std::abs(std::log(scale)) < 0.15) {
        for (const double first : {1, -1}) {
            for (const double second : {1, -1}) {
                const Eigen::Vector3d flips(first, second, first * second);
                centred.linear() = scale * target.axes * flips.asDiagonal() * probe.axes.transpose();
                starts.push_back({centred});
            }
        }
    }
    return starts;
}

} // namespace

Candidate Search::polished(const Pose& given, const Monitor& monitor) {
    Candidate candidate{.pose = given, .is_given = true};
    approach({&candidate, 1}, 1024, monitor.part(0, 0.2));
    run({&candidate, 1}, 1024, options_.max_iterations, monitor.part(0.2, 0.5));
    finish(candidate, monitor.part(0.5, 1));
    return candidate;
}

std::vector<Candidate> Search::finalists(const Pose& given, const Effort& effort, const Monitor& monitor) {
    std::vector<Candidate> candidates = plain_starts(matcher_.probe(), matcher_.target(), given);
    Proposals proposals;
    // The device builds the tree and works on the plain starts while the host counts votes.
    parallel_for(2, 1, [&](std::size_t task, std::size_t) {
        if (task == 0) {
            proposals = propose_poses(matcher_.probe(), matcher_.target(), scale_of(given), effort);
        } else {
            approach(candidates, 128, {});
        }
    });
    monitor.report(0.5);
    for (const Pose& pose : proposals.poses) {
        candidates.push_back({.pose = pose, .reach = proposals.precision});
    }
    run(candidates, 128, 4, monitor.part(0.5, 0.75));
    candidates = best_of(std::move(candidates), effort.poses / 4, 0.02);
    run(candidates, 384, 8, monitor.part(0.75, 1));
    return best_of(std::move(candidates), 8, 0.3);
}

std::vector<Candidate> Search::neighbours(const Candidate& found, const Monitor& monitor) {
    std::vector<Candidate> candidates;
    for (const Motion& slide : found.slides) {
        // A thin shape has to turn far about its axis for its points to move much.
        const double speed = matcher_.probe().distance_between(found.pose, moved_by(found.pose, 0.01 * slide)) / 0.01;
        const double distance = std::min(0.25 / speed, 1.5);
        for (const double amount : {-distance, distance}) {
            candidates.push_back({.pose = moved_by(found.pose, amount * slide), .reach = std::max(found.reach, 0.05)});
        }
    }
    run(candidates, 384, 12, monitor);
    return candidates;
}

Candidate Search::mirror_image(const Candidate& found, const Monitor& monitor) {
    // A mirror image lies roughly where its original fits, but turned over about one of its principal planes.
    std::vector<Candidate> candidates;
    for (const auto& axis : matcher_.probe().axes.colwise()) {
        Pose mirrored = found.pose;
        mirrored.linear() *= Eigen::Matrix3d::Identity() - 2 * axis * axis.transpose();
        candidates.push_back({mirrored});
    }
    run(candidates, 256, 16, monitor);
    return best_of(std::move(candidates), 1, 1).front();
}

void Search::finish(Candidate& candidate, const Monitor& monitor) {
    // More samples may show narrow faces that the earlier ones missed, and that are still a little off.
    candidate.reach = std::max(candidate.reach, Agreement::finest);
    run({&candidate, 1}, options_.samples, options_.max_iterations, monitor);
}

void Search::run(std::span<Candidate> candidates, std::size_t samples, std::size_t iterations, const Monitor& monitor) {
    iterations_ +=
        fit(matcher_, candidates,
            {std::min(samples, options_.samples), std::min(iterations, options_.max_iterations), options_.with_scale},
            monitor);
}

/// The first steps are rigid, because a free scale would only shrink the probe while it is far from its place.
void Search::approach(std::span<Candidate> candidates, std::size_t samples, const Monitor& monitor) {
    iterations_ +=
        fit(matcher_, candidates,
            {std::min(samples, options_.samples), std::min<std::size_t>(6, options_.max_iterations), false}, monitor);
}

std::vector<Candidate> Search::best_of(std::vector<Candidate> candidates, std::size_t most, double least_share) const {
    std::vector<std::pair<double, Candidate*>> ranking;
    ranking.reserve(candidates.size());
    for (Candidate& candidate : candidates) {
        ranking.emplace_back(candidate.agreement.score(), &candidate);
    }
    std::ranges::stable_sort(ranking, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<Candidate> kept;
    for (const auto& [score, candidate] : ranking) {
        const auto twin = std::ranges::find_if(kept, [&, &pose = candidate->pose](const Candidate& other) {
            return matcher_.probe().distance_between(other.pose, pose) < same_pose;
        });
        // The given pose goes on as itself, since a twin may have slid where the shapes leave it free.
        const bool is_good = kept.size() < most && score >= least_share * ranking.front().first;
        if (kept.empty() || candidate->is_given || (is_good && twin == kept.end())) {
            kept.push_back(*candidate);
        }
    }
    return kept;
}

} // namespace clbuf::mesh::alignment
