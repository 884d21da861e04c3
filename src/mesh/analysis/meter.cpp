#include "meter.hpp"

#include "../device/quantities.hpp"
#include "../geometry/primitives.hpp"

namespace clbuf::mesh::detail {
namespace {

struct DistanceKernels {
    explicit DistanceKernels(const Context& context) : module(load_module(context, "mesh/analysis/distances.cl")) {}

    Module module;
    TypedKernel<InPlace<const float>, InPlace<const std::uint8_t>, In<std::uint32_t>, Count, In<Placement>, Count,
                Out<float>>
        place_points{module, "place_points"};
    TypedKernel<In<float>, In<Hit>, In<std::uint8_t>, In<std::uint8_t>, In<std::uint32_t>, Count, In<std::uint32_t>,
                In<std::uint32_t>, In<std::uint8_t>, float, float, float, InPlace<SurfaceDistance>,
                InPlace<std::uint32_t>, Out<Peaks>>
        record_distances{module, "record_distances"};
};

struct SideKernels {
    explicit SideKernels(const Context& context) : module(load_module(context, "mesh/analysis/sides.cl")) {}

    Module module;
    TypedKernel<In<float>, In<Hit>, Count, In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>,
                In<std::int8_t>, In<std::int8_t>, Out<std::uint8_t>>
        find_behind{module, "find_behind"};
};

/// How many of a cloud's points show where its rim and its sides are.
constexpr std::size_t cloud_neighbours = 16;

struct CloudKernels {
    explicit CloudKernels(const Context& context) : module(load_module(context, "mesh/analysis/clouds.cl")) {}

    Module module;
    TypedKernel<In<float>, In<Hit>, Count, In<float>, In<float>, In<float>, Count, Out<std::uint8_t>, Out<std::uint8_t>>
        relate_to_cloud{module, "relate_to_cloud"};
};

/// A part of `view` or, if there is none, the empty `nothing`.
template <class T>
BufferView<T> part_of(const std::optional<BufferView<T>>& view, std::size_t first, std::size_t count,
                      const Out<std::uint8_t>& nothing) {
    return view ? view->view(first, count) : nothing.as<T>();
}

} // namespace

Placement placement_between(const Point& from, const Transform& transform, const Point& to) {
    const Point shift = minus(transform(from), to);
    const auto matrix = transform.matrix();
    Placement placement{};
    for (std::size_t row = 0; row < 3; ++row) {
        const auto [x, y, z] = narrowed({matrix[row][0], matrix[row][1], matrix[row][2]});
        placement.rows[row] = {x, y, z, static_cast<float>(shift[row])};
    }
    return placement;
}

Meter::Meter(const DeviceMesh& mesh, bool is_signed) : mesh_(mesh), is_signed_(is_signed) {
    if (mesh.used_vertices() == 0) {
        throw ArgumentError("the mesh has no vertices");
    }
    if (mesh.triangles().empty()) {
        is_signed_ = is_signed && mesh.sites().point_count() >= cloud_neighbours;
        mesh.vertex_normals();
        mesh.sites();
        return;
    }
    // The topology's tables are gone again before the tree takes its memory.
    mesh.neighbours();
    if (is_signed) {
        orientation_ = &mesh.orientation();
    }
    mesh.bvh();
}

Meter::Meter(const DeviceMesh& mesh, const Orientation& orientation) : Meter(mesh, false) {
    is_signed_ = true;
    orientation_ = &orientation;
}

void Meter::measure(const Queries& queries, const Out<SurfaceDistance>& results) const {
    const std::size_t count = queries.points.count();
    const std::size_t pass_size = points_per_pass(mesh_.context());
    for (std::size_t first = 0; first < count; first += pass_size) {
        measure_pass(queries, first, std::min(pass_size, count - first), results);
    }
}

void Meter::measure_pass(const Queries& queries, std::size_t first, std::size_t count,
                         const Out<SurfaceDistance>& results) const {
    const Context context = mesh_.context();
    const DistanceKernels& kernels = context.cached<DistanceKernels>();
    const Range range = bvh::shared_range(context, count);
    const In<float> points = queries.points.view(first, count);
    BufferGPU<std::uint8_t> nothing = null_buffer<std::uint8_t>(context);

    // The search would order the points by itself, but the rays for the signs need that order too.
    BufferGPU<std::uint32_t> order(context, 0, {.name = "queries' order"});
    if (orientation_ != nullptr && orientation_->solids > 0 && count > fewest_to_order) {
        spatial_order(points, order);
    }
    const std::size_t runs = (count + queries.run_length - 1) / queries.run_length;
    BufferGPU<float> placed(context, count, uninitialized, {.element_size = 3, .name = "placed points"});
    kernels.place_points(range, points, part_of(queries.is_used, first, count, nothing), order, count,
                         part_of(queries.placements, first / queries.run_length, runs, nothing), queries.run_length,
                         placed);

    RayIntersectionBuffer hits(context, 0, {.name = "closest points"});
    mesh_.bvh().closest_points(placed, hits, {.ordered = !order.empty()});
    const bool is_cloud = mesh_.triangles().empty();
    BufferGPU<std::uint8_t> is_negative(context, is_signed_ ? count : 0, {.name = "negative distances"});
    BufferGPU<std::uint8_t> is_beyond(context, is_cloud ? count : 0, {.name = "points beyond the rim"});
    if (is_cloud) {
        context.cached<CloudKernels>().relate_to_cloud(
            range, placed, hits, count, mesh_.sites().data(), mesh_.positions(), mesh_.vertex_normals(),
            std::min(cloud_neighbours, mesh_.sites().point_count()), is_beyond, is_negative);
    } else if (is_signed_) {
        find_negative(placed, hits, is_negative);
    }
    const bool has_rim = !is_cloud && mesh_.neighbours().boundary_edges > 0;
    const In<std::uint32_t> no_indices = nothing.view().as<std::uint32_t>();
    const auto horizon = static_cast<float>(100 * mesh_.core_bounds().diagonal());
    kernels.record_distances(
        range, placed, hits, is_negative, is_beyond, order, count, has_rim ? mesh_.welded_triangles() : no_indices,
        has_rim ? mesh_.neighbours().across.view() : no_indices, has_rim ? mesh_.neighbours().on_boundary : nothing,
        horizon, queries.noise, queries.trusted_distance, results.view(first, count),
        part_of(queries.nearest, first, count, nothing), part_of(queries.peaks, 0, 1, nothing));
}

void Meter::find_negative(const In<float>& points, const In<Hit>& hits, const Out<std::uint8_t>& is_negative) const {
    const Context context = mesh_.context();
    if (orientation_->solids > 0) {
        find_inside(mesh_, points, null_buffer<std::uint32_t>(context), hits, is_negative);
    }
    if (orientation_->has_sheets) {
        const Neighbours& neighbours = mesh_.neighbours();
        context.cached<SideKernels>().find_behind(bvh::shared_range(context, points.count()), points, hits,
                                                  points.count(), mesh_.positions(), mesh_.welded_triangles(),
                                                  neighbours.across, neighbours.on_boundary, orientation_->facing,
                                                  orientation_->weights, is_negative);
    }
}

std::size_t spare_bytes(const Context& context) {
    return context.memory_budget() - std::min(context.stats().bytes_in_use, context.memory_budget());
}

std::size_t points_per_pass(const Context& context) {
    // A point, its hit, its result and its share of a sort take about half of this. The rest is the pool's slack.
    constexpr std::size_t bytes_per_point = 192;
    constexpr std::size_t run = Queries::shortest_run;
    return std::clamp<std::size_t>(spare_bytes(context) / bytes_per_point, run, 1 << 22) / run * run;
}

float rounding_noise(const DeviceMesh& mesh) {
    const Bounds& core = mesh.core_bounds();
    return static_cast<float>(0x1p-20 * std::max(std::ranges::max(core.max), -std::ranges::min(core.min)));
}

} // namespace clbuf::mesh::detail
