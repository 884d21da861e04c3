#pragma once

#include "pose.hpp"

#include <clbuf/mesh/align.hpp>

#include <limits>

namespace clbuf::mesh::detail {

/// The work-group size of sum_fit, in cl/mesh/analysis/align.cl.
constexpr std::size_t align_group = 64;

/// What sum_fit gives. Lengths are in units of the moving mesh's radius.
template <class Number>
struct FitSums {
    std::array<Number, align_group> products;
    Number matches, log_distance, inliers, inlier_squares, cost;
};

/// One pose on its way to a fit.
struct Candidate {
    Pose pose;
    /// Matches much farther than this are outliers. Infinite until the pose has been measured.
    double reach = std::numeric_limits<double>::infinity();
    AlignOutcome outcome = AlignOutcome::iteration_limit;
    FitSums<double> sums{};

    bool is_moving() const { return outcome == AlignOutcome::iteration_limit; }

    /// Takes one Gauss-Newton step from `sums`.
    void advance(bool with_scale) {
        constexpr double fewest_matches = 8;
        if (sums.matches < fewest_matches) {
            outcome = AlignOutcome::no_overlap;
            return;
        }
        // The geometric mean ignores outliers much as a median does, and needs only a sum. Five times it is about
        // three standard deviations of Gaussian noise.
        const double typical = std::exp(sums.log_distance / sums.matches);
        if (std::isinf(reach)) {
            reach = 5 * typical;
            return;
        }
        // Where flat faces already fit, the few points that hold the pose must not become outliers at once.
        const bool is_narrowing = 5 * typical < reach / 3;
        reach = std::max(5 * typical, reach / 3);

        Eigen::Matrix<double, 8, 8> products(sums.products.data());
        if (!with_scale) {
            products.row(6).setZero();
            products.col(6).setZero();
        }
        // Whatever the shapes leave free is held still: a slide along a plane, or a turn about a pipe's axis.
        const Eigen::SelfAdjointEigenSolver<Eigen::Matrix<double, 7, 7>> system(products.topLeftCorner<7, 7>());
        const auto stiffness = system.eigenvalues().array();
        const Motion pull = system.eigenvectors().transpose() * products.col(7).head<7>();
        Motion step =
            -system.eigenvectors() * (stiffness > 1e-5 * stiffness.sum()).select(pull.array() / stiffness, 0).matrix();
        const double size = step.norm();
        if (!std::isfinite(size)) {
            outcome = AlignOutcome::no_overlap;
            return;
        }
        step /= std::max(1.0, size / 0.4);

        pose = pose.moved_by(step);
        if (!is_narrowing && size < 1e-6 + 0.01 * typical) {
            outcome = typical < 0.05 ? AlignOutcome::converged : AlignOutcome::poor_fit;
        }
    }
};

/// A later start must fit a little better, and a half turn much better: a nearly symmetric part that is turned over
/// can cover more of a partial scan than it does in its true place.
inline const Candidate& best_candidate(std::span<const Candidate> candidates, std::size_t sample_count) {
    std::vector<double> costs;
    for (const Candidate& candidate : candidates) {
        const double turned_over = (3 - candidate.pose.rotation.trace()) / 4;
        costs.push_back(candidate.sums.cost / static_cast<double>(sample_count) + turned_over * turned_over);
    }
    const double good_enough = *std::min_element(costs.begin(), costs.end()) + 0.1;
    const auto best = std::find_if(costs.begin(), costs.end() - 1, [&](double cost) { return cost <= good_enough; });
    return candidates[best - costs.begin()];
}

/// A candidate, then copies of it slid the way that its matches resist least: false fits lie along that valley.
inline std::vector<Candidate> with_neighbours(const Candidate& found) {
    const Eigen::Matrix3d resistance = Eigen::Matrix<double, 8, 8>(found.sums.products.data()).block<3, 3>(3, 3);
    const Eigen::Vector3d weakest =
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(resistance).eigenvectors().col(0);
    std::vector<Candidate> candidates{found};
    for (const double slide : {0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.8, -0.8}) {
        const auto& [rotation, centre, radius] = found.pose;
        candidates.push_back({{rotation, centre + slide * radius * weakest, radius}});
    }
    return candidates;
}

} // namespace clbuf::mesh::detail
