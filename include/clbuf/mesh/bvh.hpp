#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/export.hpp>
#include <clbuf/mesh/hit.hpp>
#include <clbuf/module.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace clbuf::mesh {

/// How to look for closest points.
struct ClosestPointOptions {
    /// A query with no surface within this distance, inclusive, is a miss.
    float max_distance = std::numeric_limits<float>::infinity();
    /// Skips sorting the queries, for those that are in spatial_order() or the like. The results are the same.
    bool ordered = false;
};

/// How to cast rays. Distances are in the mesh's units, whatever the length of a direction.
struct RayOptions {
    /// Only hits from `min_distance` to `max_distance`, both inclusive, count.
    float min_distance = 0;
    float max_distance = std::numeric_limits<float>::infinity();
    /// Skips sorting the rays, for those that follow their neighbours, as a camera's do. The results are the same.
    bool ordered = false;
};

/// A tree of boxes over a triangle mesh or a point cloud, built on the device. It holds its own copy of the
/// coordinates.
///
/// Vertices, queries, origins and directions are floats of element size 3; triangles are indices of element size 3.
/// A query resizes `hits` to one Hit for each element, in the caller's order, and returns without waiting. A point or
/// ray that is not finite, or has no direction, is a miss. A const Bvh may be shared between threads.
class CLBUF_MESH_API Bvh {
public:
    static constexpr std::size_t max_triangles = std::size_t{1} << 27;
    static constexpr std::size_t max_points = max_triangles;
    /// The largest `k` of nearest_points().
    static constexpr std::size_t max_nearest = 256;
    /// In one call.
    static constexpr std::size_t max_queries = std::size_t{1} << 31;

    /// Waits for the device. Throws ArgumentError if an index is out of range or a vertex in use is not finite.
    Bvh(const Context& context, const BufferView<const float>& vertices,
        const BufferView<const std::uint32_t>& triangles);

    /// A tree of points. Those that are not finite are left out, and the rest keep their numbers. Waits for the device.
    Bvh(const Context& context, const BufferView<const float>& points);

    /// Follows moved vertices, given the same triangles. It keeps the tree's shape, so queries slow down once
    /// neighbours have moved far apart. Waits and throws as the constructor does.
    void refit(const BufferView<const float>& vertices, const BufferView<const std::uint32_t>& triangles);

    /// The nearest point of the surface, or of the cloud, to each query.
    void closest_points(const BufferView<const float>& queries, RayIntersectionBuffer& hits,
                        const ClosestPointOptions& options = {}) const;

    /// The `k` nearest points of a cloud, nearest first: query i has those from `nearest[k * i]` on. Throws
    /// ArgumentError if the cloud has fewer than `k`.
    void nearest_points(const BufferView<const float>& queries, std::size_t k, BufferGPU<NearPoint>& nearest,
                        const ClosestPointOptions& options = {}) const;

    /// Every point of a cloud within `radius`, inclusive, nearest first: query i has those from `offsets[i]` up to
    /// `offsets[i + 1]`. Resizes both buffers, and waits for the device to learn the total.
    void points_within(const BufferView<const float>& queries, float radius, BufferGPU<NearPoint>& found,
                       BufferGPU<std::uint64_t>& offsets) const;

    /// The first hit of each ray, on either side of a triangle. No ray slips between triangles that share an edge.
    void cast_rays(const BufferView<const float>& origins, const BufferView<const float>& directions,
                   RayIntersectionBuffer& hits, const RayOptions& options = {}) const;

    /// Some hit of each ray that has one: sooner found, and enough for shadows and visibility.
    void cast_rays_any(const BufferView<const float>& origins, const BufferView<const float>& directions,
                       RayIntersectionBuffer& hits, const RayOptions& options = {}) const;

    /// Every hit, nearest first: ray i has those from `offsets[i]` up to `offsets[i + 1]`. A crossing through a shared
    /// edge or vertex counts once. Resizes both buffers, and waits for the device to learn the total.
    void cast_rays_all(const BufferView<const float>& origins, const BufferView<const float>& directions,
                       RayIntersectionBuffer& hits, BufferGPU<std::uint64_t>& offsets,
                       const RayOptions& options = {}) const;

    Context context() const { return tree_.context(); }
    std::size_t triangle_count() const { return holds_points_ ? 0 : order_.count(); }
    /// A cloud's finite points. A tree of triangles has none.
    std::size_t point_count() const { return holds_points_ ? order_.count() : 0; }
    /// The indices of its triangles or points, with neighbours in space together.
    BufferView<const std::uint32_t> order() const { return order_; }
    /// The device memory that it holds.
    std::size_t size_bytes() const { return tree_.size_bytes() + order_.size_bytes(); }

    /// The tree, for a `global const float*` parameter of a kernel that includes "mesh/bvh/traverse.cl".
    BufferView<const float> data() const { return tree_; }
    /// `options`, plus what such a kernel needs to build. The same for every tree of a context.
    static ModuleOptions module_options(const Context& context, ModuleOptions options = {});

private:
    struct Survey;

    explicit Bvh(Survey survey);

    /// Writes the triangles and the bounds. Empty `links` keeps the tree's own.
    void fit(const Survey& survey, const BufferGPU<std::uint32_t>& links);

    BufferGPU<float> tree_;
    BufferGPU<std::uint32_t> order_; ///< Leaf by leaf.
    bool holds_points_;
    std::vector<std::uint32_t> level_sizes_;
    float extent_ = 0; ///< The longest side of the box around the mesh without its strays.
};

/// Resizes `order` and fills it with the points' indices, neighbours in space together. Does not wait. Points that
/// are queried many times can be gathered into this order once, and then passed as `ordered`.
CLBUF_MESH_API void spatial_order(const BufferView<const float>& points, BufferGPU<std::uint32_t>& order);

} // namespace clbuf::mesh
