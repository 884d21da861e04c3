#pragma once

#include "../analysis/sampler.hpp"

#include <Eigen/Core>
#include <Eigen/Geometry>

#include <vector>

namespace clbuf::mesh::alignment {

/// A rotation, a uniform scale and a shift, from one Scan's coordinates to another's.
using Pose = Eigen::AffineCompact3d;

inline double scale_of(const Pose& pose) {
    return pose.linear().col(0).norm();
}

/// One side of an alignment. In a scan's own coordinates its centroid is zero and its RMS radius is 1.
class Scan {
public:
    explicit Scan(const DeviceMesh& mesh);

    /// `count` points, spread evenly over the area or the cloud, but not over strays. Any prefix is spread evenly too.
    /// A small cloud repeats its points.
    std::vector<Eigen::Vector3f> draw(std::size_t count) const;

    /// The RMS distance between the places where two poses put the scan, in its own radii.
    double distance_between(const Pose& first, const Pose& second) const;

    /// In the mesh's own coordinates.
    Point centroid() const;
    bool is_cloud() const { return mesh.triangles().empty(); }
    /// The most points that draw() can give without repeating one.
    std::size_t distinct_points() const;

    DeviceMesh mesh;
    /// Relative to the mesh's origin.
    Eigen::Vector3d centre = Eigen::Vector3d::Zero();
    /// In the mesh's units. It is zero for a single point, and nothing else is then of use.
    double radius = 0;
    /// A rotation whose columns are the principal axes, shortest first.
    Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();
    /// The standard deviation along each of them.
    Eigen::Vector3d spreads = Eigen::Vector3d::Zero();
    /// What draw() gives for `usual_samples`.
    std::vector<Eigen::Vector3f> samples;
    /// An estimate, made in the same way for meshes and clouds.
    double area = 0;

    static constexpr std::size_t usual_samples = 12288;

private:
    /// Relative to the mesh's origin.
    std::vector<Point> draw_points(std::size_t count) const;
    std::vector<Eigen::Vector3f> normalised(std::span<const Point> points) const;

    detail::Sampler sampler_;
};

} // namespace clbuf::mesh::alignment
