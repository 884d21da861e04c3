#include "batch_points.hpp"

#include "../geometry/primitives.hpp"
#include "sampler.hpp"

namespace clbuf::mesh::detail {
namespace {

/// This many samples give a typical mean to within half a percent.
constexpr std::size_t batch_samples = 1 << 16;

struct BatchKernels {
    explicit BatchKernels(const Context& context) : module(load_module(context, "mesh/analysis/batch.cl")) {}

    Module module;
    TypedKernel<In<SurfaceDistance>, InPlace<const float>, Count, Count, Out<BlockMeter::BlockSum>> sum_blocks{
        module, "sum_blocks"};
};

/// The sums of one Summary, over blocks.
struct Tally {
    double count = 0, weight = 0, max = 0, sum = 0, squares = 0;

    void add(const BlockMeter::BlockSum& block) {
        const double scale = block.max;
        *this = {count + block.count, weight + block.weight, std::max(max, scale), sum + scale * block.sum,
                 squares + scale * scale * block.squares};
    }

    Summary summary() const {
        return weight > 0 ? Summary{static_cast<std::size_t>(count), sum / weight, std::sqrt(squares / weight), max}
                          : Summary{};
    }
};

} // namespace

MeshPoints::MeshPoints(const Mesh& mesh, const DeviceMesh& uploaded, const BatchOptions& options)
    : origin(uploaded.origin()) {
    if (options.by_area && !mesh.triangles.empty()) {
        const Sampler sampler(uploaded, whole_surface);
        samples.points.resize(sampler.has_area() ? batch_samples : 0);
        samples.weights.resize(samples.points.size());
        const std::size_t pass_size = points_per_pass(uploaded.context());
        for (std::size_t first = 0; first < samples.points.size(); first += pass_size) {
            const std::size_t count = std::min(pass_size, batch_samples - first);
            const Samples drawn = sampler.draw(first, count, batch_samples);
            drawn.points.download(std::span(samples.points).subspan(first, count));
            drawn.weights.download(std::span(samples.weights).subspan(first, count));
        }
    }
    if (options.by_vertices || samples.points.empty()) {
        vertices.points = recentred(gathered(mesh.vertices, used_vertices(mesh)), origin);
        vertices.weights.assign(vertices.points.size(), 1);
    }
}

PointBlocks::PointBlocks(std::span<MeshPoints> meshes) : first_blocks{0} {
    std::size_t room = 0;
    for (const MeshPoints& mesh : meshes) {
        room += mesh.vertices.points.size() + mesh.samples.points.size() + 2 * block_length;
    }
    all.points.reserve(room);
    all.weights.reserve(room);
    for (std::uint32_t owner = 0; owner < meshes.size(); ++owner) {
        const MeshPoints mesh = std::move(meshes[owner]);
        for (const WeightedPoints* kind : {&mesh.vertices, &mesh.samples}) {
            if (!kind->points.empty()) {
                const std::size_t blocks = owners.size() + (kind->points.size() + block_length - 1) / block_length;
                owners.resize(blocks, owner);
                holds_samples.resize(blocks, kind == &mesh.samples);
                all.points.insert(all.points.end(), kind->points.begin(), kind->points.end());
                all.weights.insert(all.weights.end(), kind->weights.begin(), kind->weights.end());
                all.points.resize(blocks * block_length, kind->points.back());
                all.weights.resize(blocks * block_length, 0);
            }
        }
        origins.push_back(mesh.origin);
        first_blocks.push_back(owners.size());
    }
}

BlockMeter::BlockMeter(const Context& context, const PointBlocks& blocks)
    : context_(context), blocks_(blocks), points_(context, 0, {.element_size = 3, .name = "batch points"}),
      weights_(context, 0, {.name = "batch weights"}) {
    const std::size_t bytes = std::span(blocks.all.points).size_bytes();
    // Where the device shares the host's memory, a second copy would cost more than it saves.
    is_resident_ = bytes <= std::min(spare_bytes(context) / 4, context.device().max_allocation) &&
                   !context.device().shares_host_memory;
    if (is_resident_) {
        points_.assign(blocks.all.points);
        weights_.assign(blocks.all.weights);
    }
}

void BlockMeter::release_points() {
    is_resident_ = false;
    for (BufferGPU<float>* buffer : {&points_, &weights_}) {
        buffer->resize(0);
        buffer->shrink_to_fit();
    }
}

std::vector<std::optional<BatchEntry>> BlockMeter::measure(const DeviceMesh& target, std::size_t first,
                                                           std::size_t last, const std::stop_token& stop) {
    const Meter meter(target, false);
    const std::size_t most_points = context_.device().shares_host_memory ? 1 << 20 : 1 << 23;
    const std::size_t pass_blocks = std::min(points_per_pass(context_), most_points) / PointBlocks::block_length;

    // Each mesh has them in the order of BatchEntry.
    std::vector<std::array<Tally, 4>> tallies(last - first);
    const std::size_t end = blocks_.first_blocks[last];
    for (std::size_t block = blocks_.first_blocks[first]; block < end; block += pass_blocks) {
        Monitor{.stop = stop}.report(0);
        const std::vector<BlockSum> sums = measure_pass(meter, block, std::min(pass_blocks, end - block));
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const std::size_t kind = blocks_.holds_samples[block + i / 2] ? 2 : 0;
            tallies[blocks_.owners[block + i / 2] - first][kind + i % 2].add(sums[i]);
        }
    }
    std::vector<std::optional<BatchEntry>> entries(tallies.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (const auto& [all, overlap, surface, surface_overlap] = tallies[i]; all.count + surface.count > 0) {
            entries[i] = {all.summary(), overlap.summary(), surface.summary(), surface_overlap.summary()};
        }
    }
    return entries;
}

std::vector<BlockMeter::BlockSum> BlockMeter::measure_pass(const Meter& meter, std::size_t first_block,
                                                           std::size_t block_count) {
    constexpr std::size_t length = PointBlocks::block_length;
    const std::size_t count = block_count * length;
    std::vector<Placement> shifts(block_count);
    for (std::size_t i = 0; i < block_count; ++i) {
        const bool is_as_before = i > 0 && blocks_.owners[first_block + i] == blocks_.owners[first_block + i - 1];
        shifts[i] = is_as_before ? shifts[i - 1]
                                 : placement_between(blocks_.origins[blocks_.owners[first_block + i]], {},
                                                     meter.mesh().origin());
    }
    const BufferGPU<Placement> placements(context_, shifts);
    if (!is_resident_) {
        points_.assign(std::span(blocks_.all.points).subspan(first_block * length, count));
        weights_.assign(std::span(blocks_.all.weights).subspan(first_block * length, count));
    }
    const std::size_t first = is_resident_ ? first_block * length : 0;

    BufferGPU<SurfaceDistance> distances(context_, count, uninitialized, {.name = "batch distances"});
    meter.measure({.points = points_.view(first, count),
                   .placements = placements,
                   .run_length = length,
                   .noise = rounding_noise(meter.mesh())},
                  distances);
    BufferGPU<BlockSum> sums(context_, 2 * block_count, uninitialized, {.name = "batch sums"});
    context_.cached<BatchKernels>().sum_blocks(bvh::shared_range(context_, sums.count()), distances,
                                               weights_.view(first, count), block_count, length, sums);
    return sums.download();
}

} // namespace clbuf::mesh::detail
