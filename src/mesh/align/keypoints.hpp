#pragma once

#include <Eigen/Core>

#include <span>
#include <vector>

namespace clbuf::mesh::alignment {

/// A small patch of a surface, smoothed to a point and a plane.
struct Keypoint {
    Eigen::Vector3f position;
    /// A rotation whose last row is the normal. That points to the convex side, because a scan's winding cannot be
    /// trusted and a cloud has none.
    Eigen::Matrix3f frame;
};

/// How many keypoints a unit of area has, at a spacing of 1.
constexpr double keypoint_density = 0.62;

/// Covers the surface behind `samples` with keypoints about `spacing` apart. Specks of debris get none.
std::vector<Keypoint> find_keypoints(std::span<const Eigen::Vector3f> samples, double spacing);

/// The area of the surface behind samples whose RMS radius is 1.
double estimate_area(std::span<const Eigen::Vector3f> samples);

} // namespace clbuf::mesh::alignment
