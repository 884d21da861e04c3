#include "checks.hpp"
#include "programs.hpp"

#include <clbuf/algorithm.hpp>
#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

using Points = BufferView<const float>;

/// A grid of 256 cells a side is fine enough for queries, and saves a pass of the sort.
constexpr unsigned sorted_bits = 24;

/// Rays are ordered by the points that lie this share of the mesh's extent along them.
constexpr float ray_reach = 0.02F;

/// Sorts by the points or, given a `reach`, by the points that far along their rays.
void sort_queries(const Points& points, const Points& directions, float reach, BufferGPU<std::uint32_t>& order) {
    const Context context = points.context();
    const bvh::CoreProgram& program = context.cached<bvh::CoreProgram>();
    const std::size_t count = points.count();
    const Range range = bvh::shared_range(context, count);

    BufferGPU<std::uint32_t> bounds(context, bvh::report::bounds_words);
    BufferGPU<std::uint32_t> keys(context, count, uninitialized, {.name = "queries' keys"});
    program.bound_queries(range, with_offset(points), with_offset(directions), reach, count, bounds);
    program.encode_queries(range, with_offset(points), with_offset(directions), reach, count, bounds, keys, order);
    sort_by_key(keys, order, {.begin_bit = bvh::morton_bits - sorted_bits, .end_bit = bvh::morton_bits});
}

/// The order in which to take a batch of queries. It is empty where they are best taken as they are.
BufferGPU<std::uint32_t> batch_order(const Bvh& tree, const Points& points, const Points& directions, float reach,
                                     bool ordered) {
    const bool sorts = !ordered && bvh::sorting_pays(tree.context(), points.count(), tree.triangle_count());
    BufferGPU<std::uint32_t> order(points.context(), sorts ? points.count() : 0, uninitialized,
                                   {.name = "queries' order"});
    if (sorts) {
        sort_queries(points, directions, reach, order);
    }
    return order;
}

BufferView<float> as_float4(RayIntersectionBuffer& hits) {
    return hits.view().as<float>(4);
}

void check_output(const Context& context, const Buffer& output, std::string_view role) {
    if (output.context() != context) {
        throw ArgumentError(fmt::format("the buffer for the {} belongs to another context", role));
    }
    if (output.element_size() != 1) {
        throw ArgumentError(
            fmt::format("the buffer for the {} has element size {}, but needs 1", role, output.element_size()));
    }
}

void check_distance(float distance, std::string_view name) {
    if (!(distance >= 0)) {
        throw ArgumentError(fmt::format("{} is {}, but must be zero or more", name, distance));
    }
}

/// Rays that have been checked and ordered.
class RayBatch {
public:
    RayBatch(const Bvh& tree, float extent, const Points& origins, const Points& directions, const RayOptions& options)
        : tree_(tree.data()), origins_(origins), directions_(directions), options_(options), order_(tree.context()) {
        bvh::check_triples(tree.context(), origins, "origins", Bvh::max_queries);
        bvh::check_triples(tree.context(), directions, "directions", Bvh::max_queries);
        if (origins.count() != directions.count()) {
            throw ArgumentError(
                fmt::format("there are {} origins but {} directions", origins.count(), directions.count()));
        }
        check_distance(options.min_distance, "min_distance");
        check_distance(options.max_distance, "max_distance");
        if (options.min_distance > options.max_distance) {
            throw ArgumentError(
                fmt::format("min_distance {} is above max_distance {}", options.min_distance, options.max_distance));
        }
        order_ = batch_order(tree, origins, directions, extent * ray_reach, options.ordered);
    }

    /// Launches a kernel of cl/mesh/bvh/cast.cl. An empty buffer reaches it as a null pointer.
    void cast(const Kernel& kernel, RayIntersectionBuffer& hits, BufferGPU<std::uint64_t>& offsets) const {
        kernel(bvh::batch_range(tree_.context(), origins_.count()), tree_, with_offset(origins_),
               with_offset(directions_), order_, origins_.count(), options_.min_distance, options_.max_distance,
               as_float4(hits), offsets);
    }

    void cast_for_one_hit_each(const Kernel& kernel, RayIntersectionBuffer& hits) const {
        check_output(tree_.context(), hits, "hits");
        BufferGPU<std::uint64_t> no_offsets(tree_.context());
        hits.resize(origins_.count(), uninitialized);
        cast(kernel, hits, no_offsets);
    }

private:
    Points tree_;
    Points origins_;
    Points directions_;
    RayOptions options_;
    BufferGPU<std::uint32_t> order_;
};

} // namespace

void spatial_order(const Points& points, BufferGPU<std::uint32_t>& order) {
    bvh::check_triples(points.context(), points, "points", Bvh::max_queries);
    check_output(points.context(), order, "order");
    // Sorted apart, so that running out of memory leaves `order` as it was.
    BufferGPU<std::uint32_t> sorted(points.context(), points.count(), uninitialized);
    sort_queries(points, points, 0, sorted);
    order.resize(points.count(), uninitialized);
    order.copy_from(sorted);
}

void Bvh::closest_points(const Points& queries, RayIntersectionBuffer& hits, const ClosestPointOptions& options) const {
    const Context owner = context();
    bvh::check_triples(owner, queries, "queries", max_queries);
    check_output(owner, hits, "hits");
    check_distance(options.max_distance, "max_distance");

    const BufferGPU<std::uint32_t> order = batch_order(*this, queries, queries, 0, options.ordered);
    hits.resize(queries.count(), uninitialized);
    owner.cached<bvh::CoreProgram>().closest_points(bvh::batch_range(owner, queries.count()), tree_,
                                                    with_offset(queries), order, queries.count(), options.max_distance,
                                                    as_float4(hits));
}

void Bvh::cast_rays(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                    const RayOptions& options) const {
    const RayBatch rays(*this, extent_, origins, directions, options);
    rays.cast_for_one_hit_each(context().cached<bvh::CastProgram>().first_hits, hits);
}

void Bvh::cast_rays_any(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                        const RayOptions& options) const {
    const RayBatch rays(*this, extent_, origins, directions, options);
    rays.cast_for_one_hit_each(context().cached<bvh::CastProgram>().any_hits, hits);
}

void Bvh::cast_rays_all(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                        BufferGPU<std::uint64_t>& offsets, const RayOptions& options) const {
    const Context owner = context();
    check_output(owner, hits, "hits");
    check_output(owner, offsets, "offsets");
    const RayBatch rays(*this, extent_, origins, directions, options);
    const bvh::CastProgram& program = owner.cached<bvh::CastProgram>();
    const std::size_t count = origins.count();

    BufferGPU<std::uint64_t> starts(owner, count + 1, {.name = "rays' offsets"});
    RayIntersectionBuffer no_hits(owner);
    rays.cast(program.all_hits, no_hits, starts);
    exclusive_scan(starts, starts);
    const std::uint64_t total = starts.view(count, 1).download().front();

    // Both allocations come before either output changes.
    offsets.reserve(count + 1);
    hits.resize(total, uninitialized);
    offsets.resize(count + 1, uninitialized);
    offsets.copy_from(starts);
    if (total > 0) {
        rays.cast(program.all_hits, hits, starts);
        program.sort_hits(bvh::shared_range(owner, count), starts, count, as_float4(hits));
    }
}

} // namespace clbuf::mesh
