#include <clbuf/mesh/normals.hpp>

#include "cloud_sites.hpp"
#include "quantities.hpp"

#include <clbuf/algorithm.hpp>

#include <algorithm>

namespace clbuf::mesh {
namespace detail {
namespace {

using bvh::Coordinates;
using bvh::Index;

/// LINKS and Patch in cl/mesh/device/cloud_links.cl.
constexpr std::size_t links_per_point = 8;
struct CloudPatch {
    float radius;
    float flatness;
};

constexpr std::size_t fewest_for_a_plane = 3;

struct PlaneKernels {
    PlaneKernels(const Context& context, std::size_t room)
        : module(bvh::load_nearest_program(context, "mesh/device/cloud_normals.cl", room)) {}

    Module module;
    TypedKernel<In<float>, Coordinates, In<Index>, Count, Count, Out<float>, Out<Index>, Out<CloudPatch>> fit_planes{
        module, "fit_planes"};
};

struct CloudSideKernels {
    explicit CloudSideKernels(const Context& context) : module(load_module(context, "mesh/device/cloud_sides.cl")) {}

    template <class... Rest>
    using OnLinks = TypedKernel<In<Index>, Count, In<Index>, In<Index>, Rest...>;

    Module module;
    TypedKernel<Coordinates, In<float>, In<CloudPatch>, In<Index>, Count, Out<Index>> weigh_links{module,
                                                                                                  "weigh_links"};
    OnLinks<Out<std::uint8_t>, Out<Index>, Out<Index>> make_offers{module, "make_offers"};
    OnLinks<In<std::uint8_t>, In<Index>, Out<Index>> count_votes{module, "count_votes"};
    TypedKernel<Count, Out<Index>, Out<Index>, Out<Index>> join_regions{module, "join_regions"};
    TypedKernel<Count, Out<Index>, Out<Index>> label_points{module, "label_points"};
    TypedKernel<In<Index>, Count, In<Index>, Out<Index>> list_regions{module, "list_regions"};
    TypedKernel<Coordinates, In<float>, In<CloudPatch>, In<Index>, In<Index>, Count, Out<float>> find_moments{
        module, "find_moments"};
    OnLinks<Count, In<float>, Out<float>> turn_normals{module, "turn_normals"};
};

/// For each point, twice the first point of its region, plus 1 if the two normals face opposite sides.
BufferGPU<Index> grow_regions(const In<Index>& order, const In<Index>& links, std::size_t point_count,
                              const Monitor& monitor) {
    const Context context = order.context();
    const CloudSideKernels& kernels = context.cached<CloudSideKernels>();
    const Range range = bvh::shared_range(context, point_count);

    BufferGPU<Index> parents = filled_with_none(context, point_count, "region parents");
    BufferGPU<Index> labels(context, point_count, uninitialized, {.name = "region labels"});
    BufferGPU<Index> offers(context, point_count, {.name = "region offers"});
    BufferGPU<Index> votes(context, point_count, {.name = "region votes"});
    BufferGPU<std::uint8_t> is_settled(context, order.count(), {.name = "settled points"});
    // Each round at least halves the regions that have a neighbour.
    for (double left = 1;; left *= 0.75) {
        BufferGPU<Index> has_offers(context, 1);
        kernels.label_points(range, point_count, parents, labels);
        kernels.make_offers(range, order, order.count(), links, labels, is_settled, offers, has_offers);
        if (read_one(has_offers) == 0) {
            return labels;
        }
        monitor.report(1 - left);
        kernels.count_votes(range, order, order.count(), links, labels, is_settled, offers, votes);
        kernels.join_regions(range, point_count, offers, votes, parents);
    }
}

/// Turns each region's normals to the same side, and that the outside.
void face_outwards(const In<float>& points, const In<Index>& order, const In<CloudPatch>& patches,
                   const In<Index>& labels, BufferGPU<float>& normals) {
    const Context context = order.context();
    const CloudSideKernels& kernels = context.cached<CloudSideKernels>();
    const std::size_t count = order.count();
    const Range range = bvh::shared_range(context, count);

    BufferGPU<Index> regions(context, count, uninitialized, {.name = "points' regions"});
    BufferGPU<Index> members(context, count, uninitialized, {.name = "regions' points"});
    kernels.list_regions(range, order, count, labels, regions);
    members.copy_from(order);
    sort_by_key(regions, members);

    BufferGPU<float> moments(context, count, uninitialized, {.element_size = 8, .name = "points' moments"});
    BufferGPU<float> sums(context, 0, {.element_size = 8, .name = "regions' moments"});
    BufferGPU<Index> roots(context, 0, {.name = "region roots"});
    kernels.find_moments(range, points, normals, patches, labels, members, count, moments);
    reduce_by_key(regions, moments, roots, sums);
    kernels.turn_normals(range, order, count, labels, roots, roots.count(), sums, normals);
}

BufferGPU<float> fit_normals(const Bvh& tree, const In<float>& points, const NormalOptions& options) {
    const Context context = tree.context();
    const std::size_t count = tree.point_count();
    const Range range = bvh::shared_range(context, count);
    BufferGPU<float> normals(context, points.count(), {.element_size = 3, .name = "cloud normals"});
    if (count < fewest_for_a_plane) {
        return normals;
    }

    BufferGPU<Index> links(context, options.oriented ? links_per_point * count : 0, uninitialized,
                           {.name = "points' links"});
    BufferGPU<CloudPatch> patches(context, options.oriented ? points.count() : 0, uninitialized,
                                  {.name = "points' patches"});
    const std::size_t neighbours = std::min(options.neighbours, count);
    bvh::program_for<PlaneKernels>(context, neighbours)
        .fit_planes(range, tree.data(), points, tree.order(), count, neighbours, normals, links, patches);
    if (options.oriented) {
        context.cached<CloudSideKernels>().weigh_links(range, points, normals, patches, tree.order(), count, links);
        const BufferGPU<Index> labels = grow_regions(tree.order(), links, points.count(), options.monitor.part(0.5, 1));
        links = null_buffer<Index>(context);
        face_outwards(points, tree.order(), patches, labels, normals);
    }
    return normals;
}

BufferGPU<float> normals_from_sites(const Bvh& cloud, const Bvh& sites, const In<float>& points,
                                    const NormalOptions& options) {
    return has_repeats(cloud, sites, points) ? share_normals(cloud, sites, points, fit_normals(sites, points, options))
                                             : fit_normals(cloud, points, options);
}

} // namespace

BufferGPU<float> find_cloud_normals(const DeviceMesh& mesh) {
    return normals_from_sites(mesh.bvh(), mesh.sites(), mesh.positions(), {});
}

} // namespace detail

void estimate_normals(const BufferView<const float>& points, BufferGPU<float>& normals, const NormalOptions& options) {
    bvh::check_triples(points.context(), normals, "normals");
    options.monitor.report(0);
    const Bvh tree(points.context(), points);
    if (!points.empty()) {
        bvh::check_nearest(tree, options.neighbours, detail::fewest_for_a_plane);
    }
    const std::optional<Bvh> sites = detail::find_sites(tree, points);
    options.monitor.report(0.1);
    // Made apart, so that an error or a cancellation leaves `normals` as they were.
    const BufferGPU<float> fitted = detail::normals_from_sites(tree, sites ? *sites : tree, points, options);
    options.monitor.report(1);
    normals.resize(points.count(), uninitialized);
    normals.copy_from(fitted);
}

} // namespace clbuf::mesh
