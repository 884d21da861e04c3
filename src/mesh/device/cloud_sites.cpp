#include "cloud_sites.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace clbuf::mesh::detail {
namespace {

/// Crowding in cl/mesh/device/cloud_sites.cl.
struct Crowding {
    float radius;
    std::uint32_t copies;
    std::uint32_t is_patch;
    std::uint32_t is_on_line;
};

struct SiteKernels {
    explicit SiteKernels(const Context& context)
        : module(bvh::load_program(context, "mesh/device/cloud_sites.cl", bvh::Leaves::points)) {}

    template <class... Rest>
    using OnTree = TypedKernel<In<float>, bvh::Coordinates, In<bvh::Index>, Count, Rest...>;

    Module module;
    OnTree<Count, Out<Crowding>> judge_crowding{module, "judge_crowding"};
    OnTree<float, Out<float>> keep_sites{module, "keep_sites"};
    OnTree<Out<float>> clear_strangers{module, "clear_strangers"};
    OnTree<In<float>, Out<float>> share_normals{module, "share_normals"};
};

/// The neighbourhoods of a sample of a cloud's points.
class CrowdingSample {
public:
    CrowdingSample(const Bvh& tree, const In<float>& points) {
        constexpr std::size_t usual_size = 1024;
        const Context context = tree.context();
        const std::size_t step = std::max<std::size_t>(tree.point_count() / usual_size, 1);
        BufferGPU<Crowding> found(context, tree.point_count() / step, uninitialized, {.name = "points' crowding"});
        context.cached<SiteKernels>().judge_crowding(bvh::shared_range(context, found.count()), tree.data(), points,
                                                     tree.order(), step, found.count(), found);
        crowdings_ = found.download();
    }

    /// A few pairs, as along a seam, leave each neighbourhood enough other points.
    bool has_harmful_copies() const {
        return share([](const Crowding& point) { return point.copies > 0; }) > 0.05 ||
               share([](const Crowding& point) { return point.copies > 2; }) > 0;
    }

    double patch_share() const {
        return share([](const Crowding& point) { return point.is_patch != 0; });
    }

    /// The bar is low, since points at random along a line often look clumped.
    bool lies_on_lines() const {
        return !has_harmful_copies() && share([](const Crowding& point) { return point.is_on_line != 0; }) > 0.2;
    }

    float median_radius() {
        const auto middle = crowdings_.begin() + std::ssize(crowdings_) / 2;
        std::ranges::nth_element(crowdings_, middle, {}, &Crowding::radius);
        return middle->radius;
    }

private:
    double share(bool (*holds)(const Crowding&)) const {
        return static_cast<double>(std::ranges::count_if(crowdings_, holds)) / static_cast<double>(crowdings_.size());
    }

    std::vector<Crowding> crowdings_;
};

/// The tree of some of the points, no two of which lie within `gap`.
Bvh spaced_apart(const Bvh& tree, const In<float>& points, float gap) {
    const Context context = tree.context();
    BufferGPU<float> kept(context, points.count(), uninitialized, {.element_size = 3, .name = "cloud's sites"});
    kept.fill(std::numeric_limits<float>::quiet_NaN());
    context.cached<SiteKernels>().keep_sites(bvh::shared_range(context, tree.point_count()), tree.data(), points,
                                             tree.order(), tree.point_count(), gap, kept);
    return {context, kept};
}

/// Thins a cloud whose neighbourhoods are mostly not patches, by ever wider gaps, for as long as that makes patches of
/// them. It gives nothing if no gap does, as for a cloud that fills a volume or is too sparse for its shape.
std::optional<Bvh> thin_to_patches(const Bvh& cloud, const In<float>& points, CrowdingSample sample) {
    constexpr double most_patches_to_thin = 0.5;
    // The share of patches must rise by this much at first, and then by this much with each step.
    constexpr double first_gain = 0.25;
    constexpr double further_gain = 0.05;
    // A handful of points is flat wherever the whole shape is.
    constexpr std::size_t fewest_sites = 64;
    if (sample.patch_share() > most_patches_to_thin || cloud.point_count() <= fewest_sites) {
        return std::nullopt;
    }
    double needed = sample.patch_share() + first_gain;
    std::optional<Bvh> best;
    std::optional<Bvh> last;
    for (float gap = std::numeric_limits<float>::min(); std::isfinite(gap); gap *= 2) {
        gap = std::max(gap, sample.median_radius() / 8);
        Bvh thinner = spaced_apart(best ? *best : last ? *last : cloud, points, gap);
        if (thinner.point_count() < fewest_sites) {
            break;
        }
        sample = CrowdingSample(thinner, points);
        if (sample.patch_share() >= needed) {
            needed = sample.patch_share() + further_gain;
            best = std::move(thinner);
        } else if (best) {
            break;
        } else {
            last = std::move(thinner);
        }
    }
    return best;
}

} // namespace

std::optional<Bvh> find_sites(const Bvh& cloud, const In<float>& points) {
    if (cloud.point_count() == 0) {
        return std::nullopt;
    }
    CrowdingSample sample(cloud, points);
    if (!sample.has_harmful_copies()) {
        return thin_to_patches(cloud, points, std::move(sample));
    }
    Bvh distinct = spaced_apart(cloud, points, 0);
    if (std::optional<Bvh> thinner = thin_to_patches(distinct, points, {distinct, points})) {
        return thinner;
    }
    return distinct;
}

bool has_repeats(const Bvh& cloud, const Bvh& sites, const In<float>& points) {
    return sites.point_count() < cloud.point_count() && !CrowdingSample(cloud, points).lies_on_lines();
}

bool has_repeats(const DeviceMesh& mesh) {
    return mesh.triangles().empty() && has_repeats(mesh.bvh(), mesh.sites(), mesh.positions());
}

BufferGPU<float> share_normals(const Bvh& cloud, const Bvh& sites, const In<float>& points,
                               BufferGPU<float> site_normals) {
    const Context context = cloud.context();
    BufferGPU<float> normals(context, points.count(), {.element_size = 3, .name = "cloud normals"});
    const SiteKernels& kernels = context.cached<SiteKernels>();
    kernels.clear_strangers(bvh::shared_range(context, sites.point_count()), sites.data(), points, sites.order(),
                            sites.point_count(), site_normals);
    kernels.share_normals(bvh::shared_range(context, cloud.point_count()), sites.data(), points, cloud.order(),
                          cloud.point_count(), site_normals, normals);
    return normals;
}

} // namespace clbuf::mesh::detail
