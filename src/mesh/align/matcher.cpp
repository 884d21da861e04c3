#include "matcher.hpp"

#include "../device/survey.hpp"

namespace clbuf::mesh::alignment {
namespace {

using detail::Count;
using detail::In;
using detail::Out;

struct MatchKernels {
    explicit MatchKernels(const Context& context) : module(detail::load_module(context, "mesh/align/match.cl")) {}

    Module module;
    TypedKernel<In<float>, Count, In<detail::Placement>, Count, Out<float>> move_samples{module, "move_samples"};
    TypedKernel<In<float>, In<Hit>, Count, float, In<float>, In<std::uint32_t>, In<std::uint32_t>, In<std::uint8_t>,
                detail::Fence, Out<Match>>
        match_surface{module, "match_surface"};
    TypedKernel<In<float>, In<Hit>, Count, float, In<float>, In<float>, float, Out<Match>> match_cloud{module,
                                                                                                       "match_cloud"};
};

} // namespace

Matcher::Matcher(const Scan& probe, const Scan& target, std::size_t most_samples)
    : probe_(probe), target_(target), context_(target.mesh.context()), samples_(probe.draw(most_samples)) {
    points_.assign(std::span(samples_.front().data(), 3 * samples_.size()));
}

std::span<const Match> Matcher::match(std::span<const Pose> poses, std::size_t count, double reach) {
    std::vector<detail::Placement> placements(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
        Eigen::Map<Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(placements[i].rows[0].data())
            << (target_.radius * poses[i].linear()).cast<float>(),
            (target_.radius * poses[i].translation() + target_.centre).cast<float>();
    }
    const std::size_t total = poses.size() * count;
    placements_.assign(placements);
    moved_.resize(total, uninitialized);
    matches_.resize(total, uninitialized);
    found_.resize(total);

    const auto& kernels = context_.cached<MatchKernels>();
    const Range range = bvh::shared_range(context_, total);
    const DeviceMesh& mesh = target_.mesh;
    const auto scale = static_cast<float>(1 / target_.radius);
    kernels.move_samples(range, points_, count, placements_, total, moved_);
    mesh.bvh().closest_points(moved_, hits_,
                              {.max_distance = static_cast<float>(reach * target_.radius), .ordered = true});
    if (target_.is_cloud()) {
        const double spacing = 1.5 * std::sqrt(target_.area / static_cast<double>(target_.distinct_points()));
        kernels.match_cloud(range, moved_, hits_, total, scale, mesh.positions(), mesh.vertex_normals(),
                            static_cast<float>(spacing), matches_);
    } else {
        kernels.match_surface(range, moved_, hits_, total, scale, mesh.positions(), mesh.welded_triangles(),
                              mesh.neighbours().across, mesh.neighbours().on_boundary,
                              detail::Fence(mesh.core_bounds()), matches_);
    }
    matches_.download(found_);
    return found_;
}

} // namespace clbuf::mesh::alignment
