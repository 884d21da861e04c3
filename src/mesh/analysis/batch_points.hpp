#pragma once

#include "meter.hpp"

#include <clbuf/mesh/batch.hpp>

namespace clbuf::mesh::detail {

/// Points in a mesh's device coordinates, each with a weight.
struct WeightedPoints {
    std::vector<std::array<float, 3>> points;
    std::vector<float> weights;
};

/// What is measured of one mesh of a batch: its used vertices and its samples, or the one of them that was asked for.
struct MeshPoints {
    MeshPoints() = default;
    MeshPoints(const Mesh& mesh, const DeviceMesh& uploaded, const BatchOptions& options);

    Point origin{};
    WeightedPoints vertices;
    WeightedPoints samples;
};

/// The points of all meshes, end to end in blocks of equal length, so that one query can serve many meshes.
struct PointBlocks {
    static constexpr std::size_t block_length = Queries::shortest_run;

    /// Takes each mesh's points.
    explicit PointBlocks(std::span<MeshPoints> meshes);

    /// A mesh's last block of each kind is filled up with points that have no weight.
    WeightedPoints all;
    /// For each block, its mesh and whether it holds samples.
    std::vector<std::uint32_t> owners;
    std::vector<bool> holds_samples;
    /// For each mesh. `first_blocks` has the end as well.
    std::vector<Point> origins;
    std::vector<std::size_t> first_blocks;
};

/// Measures blocks on one device. It keeps their points there if that leaves most of the budget free.
class BlockMeter {
public:
    BlockMeter(const Context& context, const PointBlocks& blocks);

    /// The entries from the meshes `first` to `last`, exclusive, to `target`. A mesh without blocks has none.
    std::vector<std::optional<BatchEntry>> measure(const DeviceMesh& target, std::size_t first, std::size_t last,
                                                   const std::stop_token& stop);

    /// Frees the points on the device. They are uploaded pass by pass from then on.
    void release_points();

    /// What sum_blocks gives. The sums are of weight times distance / max, and of weight times its square.
    struct BlockSum {
        float count, weight, max, sum, squares;
    };

private:
    std::vector<BlockSum> measure_pass(const Meter& meter, std::size_t first_block, std::size_t block_count);

    Context context_;
    const PointBlocks& blocks_;
    BufferGPU<float> points_;
    BufferGPU<float> weights_;
    bool is_resident_ = false;
};

} // namespace clbuf::mesh::detail
