#pragma once

#include "../align/scan.hpp"

#include <clbuf/mesh/device_mesh.hpp>

#include <optional>

namespace clbuf::mesh::detail {

/// A vector's image in a plane with that unit normal.
Point reflected(const Point& vector, const Point& normal);

/// How far a plane can move, in radii, before the shape adds as much to the distances as they are now.
struct Play {
    double in_relief;
    /// The same if only the fine features held it, such as a nose and lips, and not the broad swellings.
    double in_detail;
};

/// A plane in a mesh's device coordinates, and how well the mesh mirrors in it.
struct Mirror {
    Point normal;
    double offset;
    /// As in MirrorPlane.
    double overlap = 0;
    double matched = 0;
    /// The mean distance in the overlap, in tolerances and up to 1.
    double misfit = 1;

    /// It is measured only for a plane that fits well.
    std::optional<Play> play;

    /// What mirrors well counts for a plane, what mirrors badly against it, and what is missing neither way.
    double score() const { return overlap * (0.6 - misfit); }
};

/// The mesh with the tips of its spikes put back among their neighbours.
DeviceMesh without_spikes(const DeviceMesh& mesh);

/// Proposes, scores and polishes the mirror planes of one mesh, on samples of its surface.
class MirrorSearch {
public:
    static constexpr std::size_t sample_count = 8192;

    explicit MirrorSearch(const alignment::Scan& scan);

    /// The RMS distance of the surface from its centre.
    double radius() const noexcept { return radius_; }

    /// Some thousands of planes. Any plane of symmetry is within a few degrees of one of them.
    std::vector<Mirror> proposals() const;

    /// Measures the planes on the first `samples`, a multiple of 64, and sorts them with the best first.
    void rank(std::vector<Mirror>& mirrors, std::size_t samples, double tolerance) const;

    /// Aligns the mirror image to the mesh, and gives the plane that this pose amounts to.
    Mirror polished(const Mirror& mirror, std::size_t samples) const;

    /// Moves the plane step by step to where it scores most. That follows an outline, which aligning does not.
    Mirror nudged(const Mirror& mirror, double tolerance) const;

    Play play_of(const Mirror& mirror, double tolerance) const;

    /// Keeps up to `most`, and of planes that are nearly the same only the first.
    void thin_out(std::vector<Mirror>& mirrors, std::size_t most) const;

private:
    DeviceMesh mesh_;
    /// In the mesh's device coordinates. Any prefix is spread evenly.
    std::vector<Point> samples_;
    /// The samples as a cloud, and that cloud turned inside out through zero, which is a mirror image.
    DeviceMesh cloud_;
    DeviceMesh inverted_;
    /// These come from many samples each, so noise hardly turns them.
    std::vector<Point> normals_;
    /// For the first samples, how far their normals depart from those of a wide patch around them.
    std::vector<Point> details_;
    Point centre_;
    double radius_;
};

} // namespace clbuf::mesh::detail
