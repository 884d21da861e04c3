#pragma once

// One direction of a comparison: from a source mesh to the surface of a target.

#include "maximum_search.hpp"

#include <clbuf/mesh/compare.hpp>

namespace clbuf::mesh::detail {

/// Distances on the host. A point that was not measured has NaN.
struct Readings {
    std::vector<float> distances;
    std::vector<std::uint8_t> on_boundary;
};

/// A distance, and where it was found.
struct Finding {
    float distance;
    Point position;
};

/// All that was measured in one direction, in the target's units and coordinates.
struct Measurements {
    Readings vertices;
    Readings samples;
    /// Where each sample lies, if Method::keeps_points asked for that.
    std::vector<Point> sample_points;
    /// The area that each sample stands for, and the source's whole area.
    std::vector<double> sample_weights;
    double area = 0;
    /// These are of closest distances, whatever else was measured.
    Peaks peaks{};
    /// The farthest point, if Method::keeps_points asked for it and it is neither a vertex nor one of the samples.
    std::optional<Finding> peak;
    /// No point of the source is farther than this.
    double bound = 0;
    bool is_signed = false;
    Matching matching;
};

/// Throws `ArgumentError` for options that make no sense. `has_faces` is whether any target has.
void check_options(const CompareOptions& options, bool has_faces);

/// How to measure, in the target's units.
struct Method {
    /// `options` must have its lengths in the target's units.
    explicit Method(const CompareOptions& options);

    bool along_normals;
    float max_distance;
    /// A share of the area takes more samples than a mean does.
    bool counts_shares;
    bool keeps_points;
    Matching matching;
    /// The size of the smaller mesh.
    double diagonal = 0;
    /// How much of the whole source this mesh is, which sets its part of the samples and probes.
    double share = 1;
};

/// The smaller diagonal of the two that is not zero.
double smaller_diagonal(double first, double second);

/// Measures the vertices of `source`, moved by `placement`. The peaks start from `known`. A cloud's `normals` may be
/// given, and are otherwise estimated.
MeasuredMesh measure_vertices(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                              const Matching& matching, const Peaks& known = {},
                              const std::optional<In<float>>& normals = {});

/// How many probes the search for a maximum may take.
std::size_t probe_budget(const DeviceMesh& source, const DeviceMesh& target, double share = 1);

/// Measures the vertices, samples the faces and searches them for the largest distance.
Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                               const Method& method, const Monitor& monitor,
                               const std::optional<In<float>>& normals = {});

/// The same for two whole meshes. The options' lengths are in the target's units.
Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target,
                               const CompareOptions& options, const Monitor& monitor);

} // namespace clbuf::mesh::detail
