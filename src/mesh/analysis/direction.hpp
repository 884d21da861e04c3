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

/// All that was measured in one direction, in the target's units.
struct Measurements {
    Readings vertices;
    Readings samples;
    /// Where each sample lies, in the source's own coordinates, if Effort::keeps_points asked for that.
    std::vector<Point> sample_points;
    /// The area that each sample stands for, and the source's whole area.
    std::vector<double> sample_weights;
    double area = 0;
    Peaks peaks{};
    /// No point of the source is farther than this.
    double bound = 0;
};

/// How hard to look.
struct Effort {
    /// The size of the smaller mesh, in the target's units.
    double diagonal = 0;
    /// How much of the whole source this mesh is, which sets its part of the samples and probes.
    double share = 1;
    bool keeps_points = false;
};

/// The smaller diagonal of the two that is not zero.
double smaller_diagonal(double first, double second);

/// Measures the vertices of `source`, moved by `placement`. The peaks start from `known`.
MeasuredMesh measure_vertices(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                              const Peaks& known = {});

/// How many probes the search for a maximum may take.
std::size_t probe_budget(const DeviceMesh& source, const DeviceMesh& target, double share = 1);

/// Measures the vertices, samples the faces and searches them for the largest distance.
Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const Meter& meter,
                               const Effort& effort, const Monitor& monitor);

/// The same for two whole meshes.
Measurements measure_direction(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target,
                               bool is_signed, const Monitor& monitor);

/// Works out the figures, with all lengths multiplied by `unit`.
Deviation summarise(Measurements measured, double unit = 1);

} // namespace clbuf::mesh::detail
