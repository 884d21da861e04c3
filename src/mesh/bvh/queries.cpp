#include "checks.hpp"
#include "programs.hpp"

#include <clbuf/algorithm.hpp>
#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh {
namespace {

using Points = BufferView<const float>;

/// A key is a Morton code, below a bit for strays. Its top 24 bits are fine enough, which saves a pass of the sort.
constexpr SortOptions sorted_bits{.begin_bit = bvh::morton_bits + 1 - 24, .end_bit = bvh::morton_bits + 1};

/// Rays are ordered by the points that lie this share of the mesh's extent along them.
constexpr float ray_reach = 0.02F;

/// Sorts by the points or, given a `reach`, by the points that far along their rays.
void sort_queries(const Points& points, const Points& directions, float reach, BufferGPU<std::uint32_t>& order) {
    const Context context = points.context();
    const bvh::OrderProgram& program = context.cached<bvh::OrderProgram>();
    const std::uint32_t count = bvh::narrow(points.count());
    const Range range = bvh::shared_range(context, count);

    BufferGPU<bvh::AtomicBox> core(context, 1);
    BufferGPU<std::uint32_t> keys(context, count, uninitialized, {.name = "queries' keys"});
    program.bound_queries(range, points, directions, reach, count, core);
    program.encode_queries(range, points, directions, reach, count, core, keys, order);
    sort_by_key(keys, order, sorted_bits);
}

/// The order in which to take a batch of queries. It is empty where they are best taken as they are.
BufferGPU<std::uint32_t> batch_order(const Bvh& tree, const Points& points, const Points& directions, float reach,
                                     bool ordered) {
    const bool sorts = !ordered && bvh::sorting_pays(tree.context(), points.count(), tree.order().count());
    BufferGPU<std::uint32_t> order(points.context(), sorts ? points.count() : 0, uninitialized,
                                   {.name = "queries' order"});
    if (sorts) {
        sort_queries(points, directions, reach, order);
    }
    return order;
}

void check_distance(float distance, std::string_view name) {
    if (!(distance >= 0)) {
        throw ArgumentError(fmt::format("{} is {}, but must be zero or more", name, distance));
    }
}

void require_points(const Bvh& tree, std::string_view call) {
    if (tree.triangle_count() > 0) {
        throw ArgumentError(fmt::format("{} needs a tree of points, but this one holds triangles", call));
    }
}

/// Lists all that each of `count` queries finds, nearest first. `search` counts in its second buffer when its first is
/// empty, and otherwise fills the first from the places in the second.
template <class Found, class Search>
void list_all(std::size_t count, BufferGPU<Found>& found, BufferGPU<std::uint64_t>& offsets, const Search& search) {
    const Context context = found.context();
    const auto& sorting = context.cached<bvh::SortHitsProgram<Found>>();

    BufferGPU<std::uint64_t> starts(context, count + 1, BufferOptions{.name = "queries' offsets"});
    BufferGPU<Found> nothing(context);
    search(nothing, starts);
    exclusive_scan(starts, starts);
    const std::uint64_t total = starts.view(count, 1).download().front();

    // Both allocations come before either output changes.
    offsets.reserve(count + 1);
    found.resize(total, uninitialized);
    offsets.resize(count + 1, uninitialized);
    offsets.copy_from(starts);
    if (total > 0) {
        search(found, starts);
        sorting.sort_hits(bvh::shared_range(context, count), starts, bvh::narrow(count), found);
    }
}

/// Rays that have been checked and ordered.
class RayBatch {
public:
    RayBatch(const Bvh& tree, float extent, const Points& origins, const Points& directions, const RayOptions& options)
        : tree_(tree.data()), origins_(origins), directions_(directions), options_(options), order_(tree.context()) {
        if (tree.point_count() > 0) {
            throw ArgumentError("rays need a tree of triangles, but this one holds points");
        }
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

    /// An empty buffer reaches the kernel as a null pointer.
    void cast(const bvh::CastKernel& kernel, RayIntersectionBuffer& hits, BufferGPU<std::uint64_t>& offsets) const {
        kernel(bvh::batch_range(tree_.context(), origins_.count()), tree_, origins_, directions_, order_,
               bvh::narrow(origins_.count()), options_.min_distance, options_.max_distance, hits, offsets);
    }

    void cast_for_one_hit_each(const bvh::CastKernel& kernel, RayIntersectionBuffer& hits) const {
        bvh::check_output(tree_.context(), hits, "hits");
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
    bvh::check_output(points.context(), order, "order");
    // Sorted apart, so that running out of memory leaves `order` as it was.
    BufferGPU<std::uint32_t> sorted(points.context(), points.count(), uninitialized);
    sort_queries(points, points, 0, sorted);
    order.resize(points.count(), uninitialized);
    order.copy_from(sorted);
}

void Bvh::closest_points(const Points& queries, RayIntersectionBuffer& hits, const ClosestPointOptions& options) const {
    const Context owner = context();
    bvh::check_triples(owner, queries, "queries", max_queries);
    bvh::check_output(owner, hits, "hits");
    check_distance(options.max_distance, "max_distance");

    const auto& program =
        bvh::program_for<bvh::ClosestProgram>(owner, holds_points_ ? bvh::Leaves::points : bvh::Leaves::triangles);
    const BufferGPU<std::uint32_t> order = batch_order(*this, queries, queries, 0, options.ordered);
    hits.resize(queries.count(), uninitialized);
    program.closest_points(bvh::batch_range(owner, queries.count()), tree_, queries, order,
                           bvh::narrow(queries.count()), options.max_distance, hits);
}

void Bvh::nearest_points(const Points& queries, std::size_t k, BufferGPU<NearPoint>& nearest,
                         const ClosestPointOptions& options) const {
    const Context owner = context();
    require_points(*this, "nearest_points");
    bvh::check_nearest(*this, k, 1);
    bvh::check_triples(owner, queries, "queries", max_queries);
    bvh::check_output(owner, nearest, "nearest points");
    check_distance(options.max_distance, "max_distance");

    const auto& program = bvh::program_for<bvh::NearestProgram>(owner, k);
    const BufferGPU<std::uint32_t> order = batch_order(*this, queries, queries, 0, options.ordered);
    nearest.resize(queries.count() * k, uninitialized);
    program.nearest_points(bvh::batch_range(owner, queries.count()), tree_, queries, order,
                           bvh::narrow(queries.count()), bvh::narrow(k), options.max_distance, nearest);
}

void Bvh::points_within(const Points& queries, float radius, BufferGPU<NearPoint>& found,
                        BufferGPU<std::uint64_t>& offsets) const {
    const Context owner = context();
    require_points(*this, "points_within");
    bvh::check_triples(owner, queries, "queries", max_queries);
    bvh::check_output(owner, found, "points found");
    bvh::check_output(owner, offsets, "offsets");
    check_distance(radius, "the radius");

    const bvh::WithinProgram& program = owner.cached<bvh::WithinProgram>();
    const BufferGPU<std::uint32_t> order = batch_order(*this, queries, queries, 0, false);
    list_all(queries.count(), found, offsets, [&](BufferGPU<NearPoint>& list, BufferGPU<std::uint64_t>& starts) {
        program.points_within(bvh::shared_range(owner, queries.count()), tree_, queries, order,
                              bvh::narrow(queries.count()), radius, list, starts);
    });
}

void Bvh::cast_rays(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                    const RayOptions& options) const {
    const RayBatch rays(*this, extent_, origins, directions, options);
    rays.cast_for_one_hit_each(context().cached<bvh::CastProgram<bvh::RayGoal::first_hit>>().cast_rays, hits);
}

void Bvh::cast_rays_any(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                        const RayOptions& options) const {
    const RayBatch rays(*this, extent_, origins, directions, options);
    rays.cast_for_one_hit_each(context().cached<bvh::CastProgram<bvh::RayGoal::any_hit>>().cast_rays, hits);
}

void Bvh::cast_rays_all(const Points& origins, const Points& directions, RayIntersectionBuffer& hits,
                        BufferGPU<std::uint64_t>& offsets, const RayOptions& options) const {
    const Context owner = context();
    bvh::check_output(owner, hits, "hits");
    bvh::check_output(owner, offsets, "offsets");
    const RayBatch rays(*this, extent_, origins, directions, options);
    const bvh::CastKernel& all_hits = owner.cached<bvh::CastProgram<bvh::RayGoal::all_hits>>().cast_rays;
    list_all(origins.count(), hits, offsets,
             [&](RayIntersectionBuffer& list, BufferGPU<std::uint64_t>& starts) { rays.cast(all_hits, list, starts); });
}

} // namespace clbuf::mesh
