#pragma once

// The result of one direction of a comparison.

#include <clbuf/mesh/geometry.hpp>
#include <clbuf/mesh/statistics.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace clbuf::mesh {

/// From every point of one mesh's faces to the other mesh.
struct SurfaceDeviation {
    SurfaceStatistics all;
    /// Without the points that have no counterpart on the other mesh.
    SurfaceStatistics overlap;
};

/// How a comparison told true matches from those to an unrelated part of an open mesh or a cloud. A match is unrelated
/// if it is farther than `trusted_distance`, and the two normals are more than 60 degrees apart. Far matches
/// are likelier to be chance, so from 2% to 8% of `size` that angle narrows to 26 degrees.
struct Matching {
    /// Twelve times the lower quartile of the distances, or infinity against a closed mesh.
    float trusted_distance = std::numeric_limits<float>::infinity();
    /// 1 if the two meshes are wound alike, -1 if oppositely, and 0 if that varies: opposite normals then agree.
    std::int32_t facing = 0;
    /// The diagonal of the mesh that was measured against.
    float size = std::numeric_limits<float>::infinity();
};

/// A distance, and the point that has it, in B's coordinates.
struct Extreme {
    double distance = 0;
    Point position{};
};

/// How one mesh keeps to a tolerance. Shares are by area, or else of the points.
struct ToleranceCheck {
    /// Of the whole mesh. What is left out, or lies outside the overlap, is part of the whole.
    double within = 0;
    /// Of the overlap, unless that is empty.
    std::optional<double> within_overlap;
    /// Whether no point at all can be beyond the tolerance: `within` is 1, and the search for the maximum bears it out.
    bool is_all_within = false;
    /// The least and the greatest distance that is not left out, with their signs.
    std::optional<Extreme> lowest;
    std::optional<Extreme> highest;
};

/// What has no distance, because that is beyond the limit or its rays miss.
struct LeftOut {
    std::size_t vertices = 0;
    /// By area, or else of the points.
    double share = 0;
};

/// From one mesh to the surface of the other, or to the nearest point of a cloud.
struct Deviation {
    /// For each vertex, in the mesh's order. NaN for one that is missing, or that no triangle uses, and infinity for
    /// one that is left out.
    std::vector<float> distances;
    /// For each vertex, 1 if it is outside the overlap: its closest point lies on the other mesh's open boundary, or on
    /// an unrelated part of it.
    std::vector<std::uint8_t> on_boundary;
    /// Of every vertex that has a distance.
    Statistics all;
    /// Without the vertices that `on_boundary` marks.
    Statistics overlap;
    /// The figures by area. A point cloud has none.
    std::optional<SurfaceDeviation> surface;
    /// Whether signs were asked for and could be given. A cloud of under 16 points, or in pieces, has no sides.
    bool is_signed = false;
    LeftOut left_out;
    /// Set if the options have a tolerance.
    std::optional<ToleranceCheck> tolerance;
    Matching matching;
};

} // namespace clbuf::mesh
