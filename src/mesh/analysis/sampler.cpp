#include "sampler.hpp"

#include "../device/survey.hpp"

#include <cmath>
#include <limits>

namespace clbuf::mesh::detail {
namespace {

struct SampleKernels {
    explicit SampleKernels(const Context& context) : module(load_module(context, "mesh/analysis/samples.cl")) {}

    Module module;
    TypedKernel<In<float>, In<std::uint32_t>, In<std::uint32_t>, Count, Fence, float, In<SurfaceDistance>, float, Count,
                Out<Importance>, Out<Importance>>
        weigh_triangles{module, "weigh_triangles"};
    TypedKernel<In<float>, In<std::uint32_t>, In<Importance>, Count, Count, In<std::uint64_t>, Importance, Fence, Count,
                Count, Count, Out<float>, Out<float>, Out<float>>
        draw_samples{module, "draw_samples"};
};

constexpr std::array reasons{&Importance::area, &Importance::core_area, &Importance::leverage};

} // namespace

Sampler::Sampler(const DeviceMesh& mesh, const Importance& shares, const std::optional<VertexDistances>& measured)
    : mesh_(mesh), scale_(area_scale(mesh.core_bounds(), mesh.bounds())),
      // The host sums the blocks, and a sample walks through one of them.
      block_length_(std::max<std::size_t>(mesh.triangles().count() >> 17, 8)),
      weights_(mesh.context(), mesh.triangles().count(), uninitialized, {.name = "triangle importance"}),
      starts_(mesh.context(), 0, {.name = "block chances"}) {
    const Context context = mesh.context();
    const std::size_t count = weights_.count();
    BufferGPU<Importance> block_sums(context, (count + block_length_ - 1) / block_length_, uninitialized);
    const BufferGPU<SurfaceDistance> unmeasured = null_buffer<SurfaceDistance>(context);
    context.cached<SampleKernels>().weigh_triangles(
        bvh::shared_range(context, block_sums.count()), mesh.positions(), mesh.triangles(), mesh.neighbours().originals,
        count, Fence(mesh.core_bounds()), scale_, measured ? measured->distances : unmeasured.view(),
        measured && std::isnormal(measured->largest) ? 1 / measured->largest : 0, block_length_, weights_, block_sums);
    const std::vector<Importance> blocks = block_sums.download();

    std::array<double, 3> totals{};
    for (const Importance& block : blocks) {
        totals = {totals[0] + block.area, totals[1] + block.core_area, totals[2] + block.leverage};
    }
    area_ = totals[0] * unit_area();

    // A reason that no triangle has leaves its share to the others.
    const auto applies = [&](std::size_t i) { return totals[i] > 4 * double{std::numeric_limits<float>::min()}; };
    double applying = 0;
    for (std::size_t i = 0; i < reasons.size(); ++i) {
        applying += applies(i) ? shares.*reasons[i] : 0;
    }
    has_area_ = applying > 0;
    for (std::size_t i = 0; i < reasons.size() && has_area_; ++i) {
        mixture_.*reasons[i] = applies(i) ? static_cast<float>(shares.*reasons[i] / applying / totals[i]) : 0;
    }

    std::vector<std::uint64_t> starts{0};
    starts.reserve(blocks.size() + 1);
    for (const Importance& block : blocks) {
        const double chance = double{mixture_.area} * block.area + double{mixture_.core_area} * block.core_area +
                              double{mixture_.leverage} * block.leverage;
        starts.push_back(starts.back() + static_cast<std::uint64_t>(chance * 0x1p62));
    }
    starts_.assign(starts);
}

Samples Sampler::draw(std::size_t first, std::size_t count, std::size_t total, bool has_normals) const {
    const Context context = mesh_.context();
    Samples samples{{context, count, uninitialized, {.element_size = 3, .name = "samples"}},
                    {context, count, uninitialized, {.name = "sample weights"}},
                    {context, has_normals ? count : 0, uninitialized, {.element_size = 3, .name = "sample normals"}}};
    context.cached<SampleKernels>().draw_samples(bvh::shared_range(context, count), mesh_.positions(),
                                                 mesh_.triangles(), weights_, weights_.count(), block_length_, starts_,
                                                 mixture_, Fence(mesh_.core_bounds()), first, count, total,
                                                 samples.points, samples.weights, samples.normals);
    return samples;
}

} // namespace clbuf::mesh::detail
