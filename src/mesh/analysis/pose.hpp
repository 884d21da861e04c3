#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>

#include <numbers>

namespace clbuf::mesh::detail {

/// Where a set of points lies, and how it spreads.
struct Shape {
    Shape(std::span<const Point> points, const Point& origin) {
        const Eigen::Matrix3Xd relative =
            Eigen::Map<const Eigen::Matrix3Xd>(points[0].data(), 3, std::ssize(points)).colwise() -
            Eigen::Vector3d(origin.data());
        centre = relative.rowwise().mean();
        Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
        for (const auto& point : relative.colwise()) {
            covariance += (point - centre) * (point - centre).transpose() / static_cast<double>(points.size());
        }
        radius = std::sqrt(covariance.trace());
        Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
        solver.computeDirect(covariance);
        spreads = solver.eigenvalues().cwiseAbs().cwiseSqrt();
        axes = solver.eigenvectors();
        axes.col(0) = axes.col(1).cross(axes.col(2));
    }

    Eigen::Vector3d centre;
    /// The RMS distance from the centre.
    double radius;
    /// A rotation whose columns are the principal axes, shortest first.
    Eigen::Matrix3d axes;
    /// The standard deviation along each of them.
    Eigen::Vector3d spreads;
};

/// A rotation vector, a translation in radii, and the logarithm of a change of scale.
using Motion = Eigen::Matrix<double, 7, 1>;

/// Places the moving samples, which are centred and have radius 1, in the fixed surface's coordinates.
struct Pose {
    Eigen::Matrix3d rotation;
    Eigen::Vector3d centre;
    double radius;

    Pose moved_by(const Motion& motion) const {
        const Eigen::AngleAxisd turn(motion.head<3>().norm(), motion.head<3>().normalized());
        return {turn * rotation, centre + radius * motion.segment<3>(3), radius * std::exp(motion[6])};
    }
};

/// Poses to start from, the most conservative first: as given, centre on centre, then turned and shifted from there.
inline std::vector<Pose> starting_poses(const Shape& moving, const Shape& fixed, bool with_scale) {
    const Eigen::Matrix3d identity = Eigen::Matrix3d::Identity();
    std::vector<Pose> poses;
    if ((moving.centre - fixed.centre).norm() < 2 * (moving.radius + fixed.radius)) {
        poses.push_back({identity, moving.centre, moving.radius});
    }
    const double radius = with_scale ? fixed.radius : moving.radius;
    poses.push_back({identity, fixed.centre, radius});
    for (const double sign : {1, -1}) {
        for (const int axis : {2, 1, 0}) {
            // The centres of scans that overlap in part differ by a share of their spread.
            const double spread = std::max(fixed.spreads[axis], moving.spreads[axis] * radius / moving.radius);
            poses.push_back({identity, fixed.centre + sign * 0.7 * spread * fixed.axes.col(axis), radius});
            const Eigen::AngleAxisd turn(sign * std::numbers::pi / 5, fixed.axes.col(axis));
            poses.push_back({turn.toRotationMatrix(), fixed.centre, radius});
        }
    }
    for (const double first : {1, -1}) {
        for (const double second : {1, -1}) {
            const Eigen::Vector3d flips(first, second, first * second);
            poses.push_back({fixed.axes * flips.asDiagonal() * moving.axes.transpose(), fixed.centre, radius});
        }
    }
    return poses;
}

} // namespace clbuf::mesh::detail
