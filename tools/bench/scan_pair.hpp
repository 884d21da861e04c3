#pragma once

#include "../../tests/mesh/bvh/shapes.hpp"

#include <filesystem>

/// The mesh workload: a scan, and a second scan made by displacing its vertices.
namespace clbuf::bench {

constexpr double near_amplitude = 0.002;
constexpr double far_amplitude = 0.03;

/// A mesh file in its own coordinates, with each triangle split in four `levels` times.
oracle::Surface load_scan(const std::filesystem::path& file, unsigned levels = 0);

/// Each point, moved along a smooth field by up to `amplitude` of the points' diagonal on each axis.
oracle::Points displaced(const oracle::Points& points, double amplitude);

/// Ray i leads from far query i toward vertex `stride` * i mod n, with a unit direction.
oracle::Rays scan_rays(const oracle::Points& vertices, std::size_t stride);

} // namespace clbuf::bench
