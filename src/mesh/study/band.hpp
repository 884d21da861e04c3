#pragma once

#include "../analysis/matching.hpp"

#include <clbuf/mesh/batch_work.hpp>

namespace clbuf::mesh::detail {

/// Takes `from`'s coordinates to `to`'s.
Transform relative_pose(const PlacedMesh& from, const PlacedMesh& to);

/// The figures with their lengths multiplied by `unit`.
BatchFigures batch_figures(const Statistics& statistics, double unit, const BatchOptions& options);

/// The points of some rows of a batch, end to end on the device, so that one query serves them all.
class Band {
public:
    /// The most points that one mesh adds.
    static std::size_t points_of(std::size_t vertices, bool has_faces, const BatchOptions& options);

    Band(const Context& context, const BatchOptions& options);

    /// Adds the mesh's vertices and samples of its faces, or the one of them that the options ask for.
    void add(std::size_t row, const PlacedMesh& placed, const DeviceMesh& mesh);

    /// Sets `entries[row]` for each row that was added. Threads may call it at once.
    void measure(const PlacedMesh& placed, const DeviceMesh& target, std::span<std::optional<BatchEntry>> entries,
                 const std::stop_token& stop) const;

private:
    /// The vertices or the samples of one mesh, padded to whole blocks.
    struct Run {
        std::size_t row;
        PlacedMesh mesh;
        Point origin;
        bool holds_samples;
        std::size_t first;
        std::size_t count;
    };

    /// Makes room at the end for a run, and gives where it starts.
    std::size_t append(Run run);
    /// For each block, how its run's matches on the target are judged.
    std::vector<Matching> matchings_for(const Meter& meter, std::span<const Placement> of_blocks) const;
    BufferGPU<SurfaceDistance> distances_to(const PlacedMesh& placed, const DeviceMesh& target,
                                            const std::stop_token& stop) const;

    /// For each run, the figures of all its points and of those in the overlap.
    using Figures = std::vector<std::array<Statistics, 2>>;
    Figures sum_on_device(const In<SurfaceDistance>& distances) const;
    Figures rank_on_host(const In<SurfaceDistance>& distances) const;

    BatchOptions options_;
    std::vector<Run> runs_;
    BufferGPU<float> points_;
    BufferGPU<float> weights_;
    BufferGPU<std::uint8_t> is_used_;
    /// These are empty unless the overlap is wanted: a normal for each point, and Voters for each run.
    BufferGPU<float> normals_;
    BufferGPU<float> voters_;
    BufferGPU<float> voter_normals_;
};

} // namespace clbuf::mesh::detail
