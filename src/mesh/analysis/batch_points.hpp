#pragma once

#include <clbuf/mesh/batch.hpp>
#include <clbuf/mesh/surface.hpp>

namespace clbuf::mesh::detail {

/// The used vertices of one mesh of a batch, relative to their centre.
struct MeshPoints {
    MeshPoints() = default;
    explicit MeshPoints(const Mesh& mesh);

    Point origin{};
    std::vector<std::array<float, 3>> points;
    bool has_surface = false;
};

/// The points of all meshes, end to end in blocks of equal length, so that one query can serve many meshes.
struct PointBlocks {
    static constexpr std::size_t block_length = 256;

    /// Takes each mesh's points.
    explicit PointBlocks(std::span<MeshPoints> meshes);

    /// A mesh's last block is filled up with copies of its last point.
    std::vector<std::array<float, 3>> points;
    /// For each block, its mesh and how many of its points count.
    std::vector<std::uint32_t> owners;
    std::vector<std::uint32_t> sizes;
    /// For each mesh. `first_blocks` has the end as well.
    std::vector<Point> origins;
    std::vector<std::size_t> first_blocks;
};

/// Measures blocks on one device. It keeps their points there if that leaves most of the budget free.
class BlockMeter {
public:
    BlockMeter(const Context& context, const PointBlocks& blocks);

    /// The entries from the meshes `first` to `last`, exclusive, to `target`.
    std::vector<std::optional<BatchEntry>> measure(const Mesh& target, std::size_t first, std::size_t last,
                                                   const std::stop_token& stop);

private:
    /// What sum_blocks gives. The sums are of distance / max.
    struct BlockSum {
        float count, max, sum, squares;
    };

    Surface make_surface(const Mesh& target);
    std::vector<BlockSum> measure_pass(const Surface& surface, std::size_t first_block, std::size_t block_count);

    Context context_;
    const PointBlocks& blocks_;
    BufferGPU<float> resident_;
};

} // namespace clbuf::mesh::detail
