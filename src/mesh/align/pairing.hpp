#pragma once

#include "scan.hpp"

#include <clbuf/mesh/align.hpp>

namespace clbuf::mesh::alignment {

/// Gives the two scans their roles. The probe's samples are matched to the target, so the probe is the smaller where
/// they differ much, and otherwise a cloud rather than a mesh, and otherwise the moving one.
class Pairing {
public:
    Pairing(const Scan& moving, const Scan& fixed, const AlignOptions& options)
        : moving_(moving), fixed_(fixed), options_(options) {
        const double size_ratio = options.start.scale * moving.radius / fixed.radius;
        const double area_ratio = size_ratio * size_ratio * moving.area / fixed.area;
        const double bar = moving.is_cloud() == fixed.is_cloud() ? 1.5 : fixed.is_cloud() ? 0.5 : 2;
        is_swapped_ = area_ratio > bar;
    }

    const Scan& probe() const { return is_swapped_ ? fixed_ : moving_; }
    const Scan& target() const { return is_swapped_ ? moving_ : fixed_; }

    Pose pose_of(const Transform& transform) const {
        const Point centre = transform(moving_.centroid());
        const Point fixed_centre = fixed_.centroid();
        Pose pose;
        pose.linear() = transform.scale * moving_.radius / fixed_.radius * Rows(transform.rotation[0].data());
        pose.translation() = (Eigen::Vector3d(centre.data()) - Eigen::Vector3d(fixed_centre.data())) / fixed_.radius;
        return is_swapped_ ? pose.inverse() : pose;
    }

    Transform transform_of(const Pose& probe_pose) const {
        const Pose pose = is_swapped_ ? probe_pose.inverse() : probe_pose;
        // A rigid fit keeps every digit of the given scale.
        Transform transform{.scale = options_.with_scale ? scale_of(pose) * fixed_.radius / moving_.radius
                                                         : options_.start.scale};
        const Eigen::Quaterniond turn(Eigen::Matrix3d(pose.linear() / scale_of(pose)));
        Eigen::Map<Rows>(transform.rotation[0].data()) = turn.normalized().toRotationMatrix();
        const Point turned = transform(moving_.centroid());
        Eigen::Map<Eigen::Vector3d>(transform.translation.data()) = Eigen::Vector3d(fixed_.centroid().data()) +
                                                                    fixed_.radius * pose.translation() -
                                                                    Eigen::Vector3d(turned.data());
        return transform;
    }

    /// The probe's radius in that pose, in the fixed mesh's units.
    double unit_of(const Pose& pose) const { return (is_swapped_ ? 1 : scale_of(pose)) * fixed_.radius; }

private:
    using Rows = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

    const Scan& moving_;
    const Scan& fixed_;
    const AlignOptions& options_;
    bool is_swapped_;
};

} // namespace clbuf::mesh::alignment
