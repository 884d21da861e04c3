#pragma once

#include "../analysis/meter.hpp"

#include <clbuf/mesh/average.hpp>

namespace clbuf::mesh::detail {

/// A template whose vertices move, round by round, to the mean of some scans. cl/mesh/study/average.cl has the method.
class MeanSurface {
public:
    MeanSurface(const DeviceMesh& template_mesh, std::size_t scan_count);

    /// Notes a scan's heights above the vertices, for this round. Threads may call it at once.
    void record(std::size_t number, const DeviceMesh& scan, const Transform& pose);

    /// Ends the round: moves each vertex that has `least` matches, and says whether they have settled.
    bool advance(std::size_t least);

    /// The surface as it is now.
    DeviceMesh shape() const;

    /// Sets the mesh, the counts, the spread and each scan's median distance.
    void describe(Average& average) const;

private:
    BufferGPU<float> vertices(const In<Placement>& placement) const;
    /// Whether each triangle's body is in at least `least_` scans, for a tenth of its triangles or more.
    std::vector<bool> backed_triangles(std::span<const Triangle> triangles, const Average& average) const;

    DeviceMesh template_;
    Context context_;
    std::size_t count_;
    Range range_;
    float size_;
    std::size_t least_ = 1;
    BufferGPU<float> directions_;
    /// How far each vertex has moved in its direction.
    BufferGPU<float> shifts_;
    /// Scan by scan, for each vertex.
    BufferGPU<float> heights_;
    BufferGPU<float> typical_;
    BufferGPU<float> spreads_;
    BufferGPU<std::uint32_t> counts_;
};

} // namespace clbuf::mesh::detail
