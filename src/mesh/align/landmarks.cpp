#include <clbuf/mesh/align.hpp>

#include "../geometry/primitives.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>
#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

/// Subtracts the landmarks' centroid and returns it. Throws if they leave a turn about some line open.
Eigen::Vector3d centre_landmarks(std::vector<Eigen::Vector3d>& points, std::string_view side) {
    Eigen::Vector3d centre = Eigen::Vector3d::Zero();
    for (const Eigen::Vector3d& point : points) {
        centre += point / static_cast<double>(points.size());
    }
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
    for (Eigen::Vector3d& point : points) {
        point -= centre;
        covariance += point * point.transpose();
    }
    const Eigen::Vector3d variances =
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(covariance).eigenvalues();
    if (!(variances[1] > 1e-4 * variances[2]) || variances[2] <= 1e-28 * centre.squaredNorm()) {
        throw ArgumentError(fmt::format("the landmarks of the {} mesh are collinear, so the turn about their line is "
                                        "unknown: add one away from it",
                                        side));
    }
    return centre;
}

} // namespace

Transform fit_landmarks(std::span<const Point> moving, std::span<const Point> fixed, bool with_scale) {
    if (moving.size() != fixed.size()) {
        throw ArgumentError(fmt::format("landmarks come in pairs, but the moving mesh has {} and the fixed one has {}",
                                        moving.size(), fixed.size()));
    }
    std::vector<Eigen::Vector3d> from;
    std::vector<Eigen::Vector3d> to;
    for (std::size_t i = 0; i < moving.size(); ++i) {
        if (detail::is_finite(moving[i]) && detail::is_finite(fixed[i])) {
            from.emplace_back(moving[i].data());
            to.emplace_back(fixed[i].data());
        }
    }
    if (from.size() < 3) {
        throw ArgumentError(
            fmt::format("too few landmarks: a pose needs 3 whole pairs, and there are {}", from.size()));
    }
    const Eigen::Vector3d from_centre = centre_landmarks(from, "moving");
    const Eigen::Vector3d to_centre = centre_landmarks(to, "fixed");

    Eigen::Matrix3d correlation = Eigen::Matrix3d::Zero();
    double from_squares = 0;
    double to_squares = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        correlation += to[i] * from[i].transpose();
        from_squares += from[i].squaredNorm();
        to_squares += to[i].squaredNorm();
    }
    const Eigen::JacobiSVD<Eigen::Matrix3d> svd(correlation, Eigen::ComputeFullU | Eigen::ComputeFullV);
    // The best orthogonal matrix may be a mirror. Turning its weakest axis over gives the best rotation.
    const Eigen::Vector3d signs(1, 1, (svd.matrixU() * svd.matrixV().transpose()).determinant() < 0 ? -1 : 1);
    const Eigen::Matrix3d rotation = svd.matrixU() * signs.asDiagonal() * svd.matrixV().transpose();

    // The ratio of the centroid sizes is the same scale whichever set is moved.
    Transform transform{.scale = with_scale ? std::sqrt(to_squares / from_squares) : 1};
    Eigen::Map<Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(transform.rotation[0].data()) = rotation;
    Eigen::Map<Eigen::Vector3d>(transform.translation.data()) = to_centre - transform.scale * rotation * from_centre;
    return transform;
}

} // namespace clbuf::mesh
