#include "batch_points.hpp"

#include "../geometry/primitives.hpp"
#include "device_work.hpp"
#include "measurable.hpp"

namespace clbuf::mesh::detail {

MeshPoints::MeshPoints(const Mesh& mesh)
    : origin(measurable_bounds(mesh).centre()), has_surface(!mesh.triangles.empty()) {
    const std::vector<std::uint32_t> used = used_vertices(mesh);
    points.reserve(used.size());
    for (const std::uint32_t vertex : used) {
        points.push_back(narrowed(minus(mesh.vertices[vertex], origin)));
    }
}

PointBlocks::PointBlocks(std::span<MeshPoints> meshes) : first_blocks{0} {
    for (std::uint32_t owner = 0; owner < meshes.size(); ++owner) {
        const std::size_t count = meshes[owner].points.size();
        for (std::size_t first = 0; first < count; first += block_length) {
            owners.push_back(owner);
            sizes.push_back(static_cast<std::uint32_t>(std::min(block_length, count - first)));
        }
        origins.push_back(meshes[owner].origin);
        first_blocks.push_back(owners.size());
    }
    points.reserve(owners.size() * block_length);
    for (std::size_t owner = 0; owner < meshes.size(); ++owner) {
        if (const auto own = std::move(meshes[owner].points); !own.empty()) {
            points.insert(points.end(), own.begin(), own.end());
            points.resize(first_blocks[owner + 1] * block_length, own.back());
        }
    }
}

BlockMeter::BlockMeter(const Context& context, const PointBlocks& blocks)
    : context_(context), blocks_(blocks), resident_(context, 0, {.element_size = 3, .name = "batch points"}) {
    const std::size_t bytes = std::span(blocks.points).size_bytes();
    const bool fits =
        context.stats().bytes_in_use + bytes <= context.memory_budget() / 4 && bytes <= context.device().max_allocation;
    // Where the device shares the host's memory, a second copy would cost more than it saves.
    if (fits && !context.device().shares_host_memory) {
        resident_.assign(blocks.points);
    }
}

Surface BlockMeter::make_surface(const Mesh& target) {
    try {
        return {context_, target};
    } catch (const OutOfMemory&) {
        if (resident_.empty()) {
            throw;
        }
    }
    resident_.resize(0);
    resident_.shrink_to_fit();
    return {context_, target};
}

std::vector<std::optional<BatchEntry>> BlockMeter::measure(const Mesh& target, std::size_t first, std::size_t last,
                                                           const std::stop_token& stop) {
    const Surface surface = make_surface(target);
    const std::size_t pass_blocks = points_per_pass(context_) / PointBlocks::block_length;

    // `mean` and `rms` hold sums until the end.
    std::vector<std::optional<BatchEntry>> entries(last - first);
    const auto add = [](Summary& total, const BlockSum& block) {
        const double scale = block.max;
        total = {total.count + static_cast<std::size_t>(block.count), total.mean + scale * block.sum,
                 total.rms + scale * scale * block.squares, std::max(total.max, scale)};
    };
    const std::size_t end = blocks_.first_blocks[last];
    for (std::size_t block = blocks_.first_blocks[first]; block < end; block += pass_blocks) {
        Monitor{.stop = stop}.report(0);
        const std::vector<BlockSum> sums = measure_pass(surface, block, std::min(pass_blocks, end - block));
        for (std::size_t i = 0; i < sums.size() / 2; ++i) {
            auto& slot = entries[blocks_.owners[block + i] - first];
            BatchEntry& entry = slot ? *slot : slot.emplace();
            add(entry.all, sums[2 * i]);
            add(entry.overlap, sums[2 * i + 1]);
        }
    }
    for (auto& entry : entries) {
        if (entry) {
            for (Summary* summary : {&entry->all, &entry->overlap}) {
                const auto count = static_cast<double>(std::max<std::size_t>(summary->count, 1));
                summary->mean /= count;
                summary->rms = std::sqrt(summary->rms / count);
            }
        }
    }
    return entries;
}

std::vector<BlockMeter::BlockSum> BlockMeter::measure_pass(const Surface& surface, std::size_t first_block,
                                                           std::size_t block_count) {
    const auto& kernels = context_.cached<AnalysisKernels>();
    constexpr std::size_t length = PointBlocks::block_length;
    const std::size_t count = block_count * length;

    std::vector<DeviceMatrix> shifts(block_count);
    for (std::size_t i = 0; i < block_count; ++i) {
        const auto [x, y, z] = narrowed(minus(blocks_.origins[blocks_.owners[first_block + i]], surface.origin()));
        shifts[i] = {{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
    }
    const BufferGPU<float> matrices(context_, std::span(shifts[0].data(), 3 * block_count), {.element_size = 4});
    const BufferGPU<std::uint32_t> sizes(context_, std::span(blocks_.sizes).subspan(first_block, block_count));
    BufferGPU<float> streamed(context_, 0, {.element_size = 3, .name = "streamed batch points"});
    if (resident_.empty()) {
        streamed.assign(std::span(blocks_.points).subspan(first_block * length, count));
    }
    BufferGPU<float> moved(context_, count, uninitialized, {.element_size = 3, .name = "moved batch points"});
    kernels.transform_points(Range{count}.rounded_up(),
                             resident_.empty() ? streamed.view() : resident_.view(first_block * length, count), count,
                             matrices, length, count, moved);

    BufferGPU<SurfaceDistance> distances(context_, 0, {.name = "batch distances"});
    surface.distances(moved, distances);
    BufferGPU<BlockSum> sums(context_, 2 * block_count, uninitialized, {.name = "batch sums"});
    kernels.sum_blocks(Range{sums.count()}.rounded_up(), words_of<std::uint32_t>(distances), sizes, block_count, length,
                       words_of<float>(sums));
    return sums.download();
}

} // namespace clbuf::mesh::detail
