#include "scan.hpp"

#include "../device/cloud_sites.hpp"
#include "../device/survey.hpp"
#include "../geometry/primitives.hpp"
#include "keypoints.hpp"

#include <clbuf/algorithm/gather_scatter.hpp>

#include <Eigen/Eigenvalues>

#include <limits>
#include <numbers>
#include <numeric>

namespace clbuf::mesh::alignment {
namespace {

DeviceMesh without_repeats(const DeviceMesh& mesh) {
    if (!detail::has_repeats(mesh)) {
        return mesh;
    }
    const Context context = mesh.context();
    BufferGPU<float> sites(context, mesh.sites().point_count(), uninitialized, {.element_size = 3, .name = "sites"});
    gather(mesh.positions(), mesh.sites().order(), sites, OutOfRange::skip);
    return {std::move(sites), BufferGPU<std::uint32_t>(context, 0, {.element_size = 3})};
}

} // namespace

Scan::Scan(const DeviceMesh& device_mesh) : mesh(device_mesh), sampler_(device_mesh, detail::core_only) {
    const std::vector<Point> points = draw_points(usual_samples);
    const auto count = static_cast<double>(points.size());
    const Eigen::Vector3d first(points.front().data());
    for (const Point& point : points) {
        centre += Eigen::Vector3d(point.data()) - first;
    }
    centre = first + centre / count;
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
    for (const Point& point : points) {
        const Eigen::Vector3d offset = Eigen::Vector3d(point.data()) - centre;
        covariance.noalias() += offset * offset.transpose();
    }
    radius = std::sqrt(covariance.trace() / count);
    if (radius == 0) {
        return;
    }
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(covariance / covariance.trace());
    spreads = solver.eigenvalues().cwiseAbs().cwiseSqrt();
    axes = solver.eigenvectors();
    axes.col(0) = axes.col(1).cross(axes.col(2));
    samples = normalised(points);
    area = estimate_area(std::span(samples).first(std::min(samples.size() / 2, distinct_points())));
}

std::vector<Eigen::Vector3f> Scan::draw(std::size_t count) const {
    if (count <= samples.size()) {
        return {samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(count)};
    }
    return normalised(draw_points(count));
}

double Scan::distance_between(const Pose& first, const Pose& second) const {
    const Eigen::Matrix3d stretch = (first.linear() - second.linear()) * axes * spreads.asDiagonal();
    return std::sqrt(stretch.squaredNorm() + (first.translation() - second.translation()).squaredNorm()) /
           scale_of(first);
}

Point Scan::centroid() const {
    return detail::plus(mesh.origin(), {centre.x(), centre.y(), centre.z()});
}

std::size_t Scan::distinct_points() const {
    if (is_cloud()) {
        return mesh.sites().point_count();
    }
    return sampler_.has_area() ? std::numeric_limits<std::size_t>::max() : mesh.used_vertices();
}

std::vector<Point> Scan::draw_points(std::size_t count) const {
    std::vector<Point> points;
    if (sampler_.has_area()) {
        std::vector<std::array<float, 3>> drawn(count);
        sampler_.draw(0, count, count).points.download(drawn);
        std::ranges::transform(drawn, std::back_inserter(points), detail::widened);
    } else {
        // Where most points are missing, it takes more draws to find as many.
        const DeviceMesh distinct = without_repeats(mesh);
        points = detail::sample_vertices(distinct, count * (distinct.positions().count() / distinct.used_vertices()));
        std::erase_if(points, [&](const Point& p) { return detail::gap_between(mesh.core_bounds(), {p, p}) > 0; });
    }
    // A stride at the golden section visits every point once, and spreads each prefix evenly.
    auto stride = static_cast<std::size_t>(static_cast<double>(points.size()) / std::numbers::phi);
    while (std::gcd(stride, points.size()) > 1 && !points.empty()) {
        ++stride;
    }
    std::vector<Point> spread(count);
    for (std::size_t i = 0; i < count && !points.empty(); ++i) {
        spread[i] = points[i * stride % points.size()];
    }
    return spread;
}

std::vector<Eigen::Vector3f> Scan::normalised(std::span<const Point> points) const {
    std::vector<Eigen::Vector3f> result(points.size());
    std::ranges::transform(points, result.begin(), [&](const Point& point) -> Eigen::Vector3f {
        return ((Eigen::Vector3d(point.data()) - centre) / radius).cast<float>();
    });
    return result;
}

} // namespace clbuf::mesh::alignment
