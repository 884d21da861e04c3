#include "kd_tree.hpp"

#include "all_cores.hpp"

#include <nanoflann.hpp>

namespace clbuf::bench {
namespace {

/// The interface through which nanoflann reads points.
struct KdPoints {
    std::size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
    bool kdtree_get_bbox(auto& /*box*/) const { return false; }

    const oracle::Points& points;
};

} // namespace

void nanoflann_nearest(const oracle::Points& points, const oracle::Points& queries, std::size_t k,
                       std::size_t leaf_size, std::vector<float>& squares, std::vector<std::uint32_t>& indices) {
    const KdPoints source{points};
    const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, KdPoints>, KdPoints, 3> tree(
        3, source, {leaf_size});
    squares.resize(k * queries.size());
    indices.resize(squares.size());
    on_all_cores(queries.size(), [&](std::size_t query) {
        tree.knnSearch(queries[query].data(), k, &indices[k * query], &squares[k * query]);
    });
}

} // namespace clbuf::bench
