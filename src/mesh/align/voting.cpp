// Two keypoints have a distance and three angles that no rigid motion changes. If a pair of the target's has the same
// as a pair of the probe's, putting one on the other gives a pose. Each of some reference keypoints of the target
// counts these votes over all of its pairs, and the poses that win are then grouped.

#include "voting.hpp"

#include "keypoints.hpp"

#include <clbuf/mesh/threads.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <optional>

namespace clbuf::mesh::alignment {
namespace {

constexpr int length_bins = 16;
constexpr int elevation_bins = 13;
/// A direction, up to its sign, passes through one of three faces of a cube. An odd number of bins along a side puts
/// the right angles of machined parts in the middle of one.
constexpr int face_bins = 5;
constexpr std::size_t key_count = std::size_t{length_bins} * elevation_bins * 3 * face_bins * face_bins;

/// A turn is kept in 256 steps, and votes for it are counted in 32 bins.
constexpr std::uint32_t turn_steps = 256;
constexpr std::uint32_t turn_bins = 32;

/// A keypoint as another sees it.
struct PairFeature {
    std::uint16_t key;
    /// Its bearing around the other's normal.
    std::uint8_t turn;
};

/// Which of `bins` equal parts of [-1, 1] holds the value.
int bin_of(float value, int bins) {
    return std::min(static_cast<int>((value + 1) * 0.5F * static_cast<float>(bins)), bins - 1);
}

/// Within a third of a step, and several times quicker than atan2.
std::uint8_t bearing_of(float x, float y) {
    const float ratio = (std::abs(x) - std::abs(y)) / (std::abs(x) + std::abs(y));
    const float quadrant = 32 - (40 - 8 * ratio * ratio) * ratio;
    return static_cast<std::uint8_t>(static_cast<int>(std::copysign(x < 0 ? 128 - quadrant : quadrant, y) + 256.5F));
}

/// The features of the pairs that begin at `first` and are shorter than `longest`.
std::vector<PairFeature> features_from(const Keypoint& first, std::span<const Keypoint> keypoints, float longest) {
    std::vector<PairFeature> features;
    features.reserve(std::min<std::size_t>(keypoints.size(), 1024));
    for (const Keypoint& second : keypoints) {
        const Eigen::Vector3f between = (second.position - first.position) * (1 / longest);
        if (between.squaredNorm() >= 1) {
            continue;
        }
        const Eigen::Vector3f offset = first.frame * between;
        const float aside = offset.head<2>().norm();
        const float length = offset.norm();
        if (aside < 1.0F / length_bins) {
            continue;
        }
        const Eigen::Vector3f normal = first.frame * second.frame.row(2).transpose();
        const Eigen::Vector3f tilt(normal.x() * offset.x() + normal.y() * offset.y(),
                                   normal.y() * offset.x() - normal.x() * offset.y(), normal.z() * aside);
        int face = 0;
        tilt.cwiseAbs().maxCoeff(&face);
        int key = bin_of(2 * length - 1, length_bins);
        key = key * elevation_bins + bin_of(offset.z() / length, elevation_bins);
        key = key * 3 + face;
        key = key * face_bins + bin_of(tilt[(face + 1) % 3] / tilt[face], face_bins);
        key = key * face_bins + bin_of(tilt[(face + 2) % 3] / tilt[face], face_bins);
        features.push_back({static_cast<std::uint16_t>(key), bearing_of(offset.x(), offset.y())});
    }
    return features;
}

/// The probe's pairs, by their keys. An entry is the first keypoint's index times `turn_steps`, plus the turn.
class PairTable {
public:
    PairTable(std::span<const Keypoint> keypoints, float longest) : starts_(key_count + 2) {
        std::vector<std::vector<PairFeature>> features(keypoints.size());
        parallel_for(keypoints.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                features[i] = features_from(keypoints[i], keypoints, longest);
            }
        });
        for (const auto& own : features) {
            for (const PairFeature& feature : own) {
                ++starts_[feature.key + 2];
            }
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        entries_.resize(starts_.back());
        for (std::uint32_t i = 0; i < features.size(); ++i) {
            for (const PairFeature& feature : features[i]) {
                entries_[starts_[feature.key + 1]++] = i * turn_steps + feature.turn;
            }
        }
    }

    std::span<const std::uint32_t> matches(const PairFeature& feature) const {
        return std::span(entries_).subspan(starts_[feature.key], starts_[feature.key + 1] - starts_[feature.key]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> entries_;
};

struct VotedPose {
    Pose pose;
    double votes = 0;
};

/// Puts `own` on `reference`, turned about their common normal.
Pose pose_between(const Keypoint& own, const Keypoint& reference, double turn, double scale) {
    const Eigen::Matrix3d rotation = reference.frame.transpose().cast<double>() *
                                     Eigen::AngleAxisd(turn, Eigen::Vector3d::UnitZ()).toRotationMatrix() *
                                     own.frame.cast<double>();
    Pose pose;
    pose.linear() = scale * rotation;
    pose.translation() = reference.position.cast<double>() - pose.linear() * own.position.cast<double>();
    return pose;
}

/// The votes of one reference's pairs, for each of the probe's keypoints and each turn.
std::vector<float> count_votes(const PairTable& table, std::size_t keypoint_count,
                               std::span<const PairFeature> features) {
    std::vector<float> votes(keypoint_count * turn_bins);
    for (const PairFeature& feature : features) {
        const std::span<const std::uint32_t> matches = table.matches(feature);
        // A pair that is found all over the probe, as on a plane, costs the most and tells the least.
        if (matches.size() <= keypoint_count) {
            const float weight = 1 / std::sqrt(static_cast<float>(matches.size() + 8));
            for (const std::uint32_t entry : matches) {
                const std::uint32_t turn = (feature.turn - entry) % turn_steps;
                votes[(entry / turn_steps * turn_steps + turn) / (turn_steps / turn_bins)] += weight;
            }
        }
    }
    return votes;
}

/// The pose with the most votes in two neighbouring bins.
VotedPose winner_of(std::span<const float> votes, std::span<const Keypoint> keypoints, const Keypoint& reference,
                    double scale) {
    const auto next = [](std::size_t bin) { return bin / turn_bins * turn_bins + (bin + 1) % turn_bins; };
    std::size_t best = 0;
    // A flat probe gets no votes, and may then lie on the reference in any way.
    float most = 1e-3F;
    for (std::size_t bin = 0; bin < votes.size(); ++bin) {
        if (const float pair = votes[bin] + votes[next(bin)]; pair > most) {
            most = pair;
            best = bin;
        }
    }
    const double place = static_cast<double>(best % turn_bins) + 0.5 + votes[next(best)] / most;
    return {pose_between(keypoints[best / turn_bins], reference, 2 * std::numbers::pi * place / turn_bins, scale),
            most};
}

/// Merges poses that lie within `width` of a stronger one into their weighted mean, and sorts the result.
std::vector<VotedPose> grouped(std::vector<VotedPose> poses, const Scan& probe, double width) {
    std::ranges::stable_sort(poses, std::greater(), &VotedPose::votes);
    std::vector<VotedPose> groups;
    for (const VotedPose& voted : poses) {
        const auto group = std::ranges::find_if(groups, [&](const VotedPose& other) {
            return (other.pose.translation() - voted.pose.translation()).norm() < width * scale_of(voted.pose) &&
                   probe.distance_between(other.pose, voted.pose) < width;
        });
        if (group != groups.end()) {
            group->votes += voted.votes;
            group->pose.matrix() += (voted.pose.matrix() - group->pose.matrix()) * (voted.votes / group->votes);
        } else {
            groups.push_back(voted);
        }
    }
    std::ranges::stable_sort(groups, std::greater(), &VotedPose::votes);
    return groups;
}

/// A cloud has keypoints only as fine as leaves each a few points.
double finest_spacing(const Scan& scan, double most_keypoints) {
    return std::sqrt(keypoint_density * scan.area /
                     std::min(most_keypoints, static_cast<double>(scan.distinct_points()) / 4));
}

std::vector<Keypoint> keypoints_of(const Scan& scan, double spacing) {
    constexpr double samples_for_each = 16;
    const double expected = keypoint_density * scan.area / (spacing * spacing);
    const auto count = static_cast<std::size_t>(samples_for_each * expected) + 256;
    return find_keypoints(scan.draw(std::min(count, scan.distinct_points())), spacing);
}

} // namespace

Proposals propose_poses(const Scan& probe, const Scan& target, double scale, const Effort& effort) {
    // The work grows with the target's keypoints and the cube of the probe's, so a small probe gets fewer.
    const double area_ratio = std::max(target.area / (probe.area * scale * scale), 1.0);
    const double spacing = std::max(finest_spacing(probe, effort.keypoints / std::pow(area_ratio, 0.3)),
                                    finest_spacing(target, 12 * effort.keypoints) / scale);
    const std::array scans{&probe, &target};
    std::array<std::vector<Keypoint>, 2> keypoints;
    parallel_for(2, 1, [&](std::size_t side, std::size_t) {
        keypoints[side] = keypoints_of(*scans[side], side == 0 ? spacing : spacing * scale);
    });
    const std::vector<Keypoint>& own = keypoints[0];
    const std::vector<Keypoint>& others = keypoints[1];
    if (own.size() < 3 || others.size() < 3) {
        return {};
    }

    const double longest = std::min(effort.longest_pair * spacing, 3.0);
    const PairTable table(own, static_cast<float>(longest));
    // Keypoints come in no spatial order, so the first of them are a fair choice.
    std::vector<VotedPose> winners(static_cast<std::size_t>(effort.references * static_cast<double>(others.size())));
    parallel_for(winners.size(), 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto features = features_from(others[i], others, static_cast<float>(longest * scale));
            winners[i] = winner_of(count_votes(table, own.size(), features), own, others[i], scale);
        }
    });

    Proposals proposals{.precision = 0.5 * spacing};
    for (VotedPose& group : grouped(std::move(winners), probe, 0.25)) {
        if (proposals.poses.size() < effort.poses) {
            // A mean of rotations is not quite one.
            const Eigen::Quaterniond turn(Eigen::Matrix3d(group.pose.linear() / scale));
            group.pose.linear() = scale * turn.normalized().toRotationMatrix();
            proposals.poses.push_back(group.pose);
        }
    }
    return proposals;
}

} // namespace clbuf::mesh::alignment
