#include "band.hpp"

#include "../analysis/sampler.hpp"
#include "../analysis/statistics.hpp"

#include <clbuf/mesh/threads.hpp>

#include <cmath>

namespace clbuf::mesh::detail {
namespace {

/// This many samples give a typical mean to within half a percent.
constexpr std::size_t batch_samples = 1 << 16;
constexpr std::size_t band_block = Queries::shortest_run;

std::size_t in_whole_blocks(std::size_t count) {
    return (count + band_block - 1) / band_block * band_block;
}

/// The sums are of weight times distance / max, and of weight times its square.
struct BlockSum {
    float count, weight, max, sum, squares;
};

struct BatchKernels {
    explicit BatchKernels(const Context& context) : module(load_module(context, "mesh/study/batch.cl")) {}

    Module module;
    TypedKernel<In<SurfaceDistance>, In<float>, Count, Count, Out<BlockSum>> sum_blocks{module, "sum_blocks"};
};

/// Adds up every second one of the sums.
Statistics total_of_blocks(std::span<const BlockSum> sums) {
    Statistics total;
    double weight = 0, sum = 0, squares = 0;
    for (std::size_t i = 0; i < sums.size(); i += 2) {
        const double scale = sums[i].max;
        total.count += static_cast<std::size_t>(sums[i].count);
        total.max = std::max(total.max, scale);
        weight += sums[i].weight;
        sum += scale * sums[i].sum;
        squares += scale * scale * sums[i].squares;
    }
    if (weight > 0) {
        total.mean = sum / weight;
        total.rms = std::sqrt(squares / weight);
    }
    return total;
}

} // namespace

Transform relative_pose(const PlacedMesh& from, const PlacedMesh& to) {
    return from.number == to.number ? Transform{} : to.pose.inverse() * from.pose;
}

BatchFigures batch_figures(const Statistics& statistics, double unit, const BatchOptions& options) {
    const double ranked = options.finds_percentiles ? unit : 0;
    return {{statistics.count, unit * statistics.mean, unit * statistics.rms, unit * statistics.max},
            ranked * statistics.median,
            ranked * statistics.p95};
}

std::size_t Band::points_of(std::size_t vertices, bool has_faces, const BatchOptions& options) {
    const bool has_samples = options.by_area && has_faces;
    return (has_samples ? batch_samples : 0) + (options.by_vertices || !has_samples ? in_whole_blocks(vertices) : 0);
}

Band::Band(const Context& context, const BatchOptions& options)
    : options_(options), points_(context, 0, {.element_size = 3, .name = "batch points"}),
      weights_(context, 0, {.name = "batch weights"}), is_used_(context, 0, {.name = "batch points in use"}),
      normals_(context, 0, {.element_size = 3, .name = "batch normals"}),
      voters_(context, 0, {.element_size = 3, .name = "batch voters"}),
      voter_normals_(context, 0, {.element_size = 3, .name = "batch voters' normals"}) {}

std::size_t Band::append(Run run) {
    run.first = points_.count();
    const std::size_t end = run.first + in_whole_blocks(run.count);
    points_.resize(end);
    weights_.resize(end);
    is_used_.resize(end);
    is_used_.view(run.first, run.count).fill(1);
    return runs_.emplace_back(run).first;
}

void Band::add(std::size_t row, const PlacedMesh& placed, const DeviceMesh& mesh) {
    const std::optional<Voters> voters = options_.finds_overlap ? std::optional(Voters(mesh)) : std::nullopt;
    const auto add_normals = [&](std::size_t first, const In<float>& normals) {
        const auto put = [](BufferGPU<float>& buffer, std::size_t end, std::size_t at, const In<float>& values) {
            buffer.resize(end);
            buffer.view(at, values.count()).copy_from(values);
        };
        put(normals_, points_.count(), first, normals);
        put(voters_, runs_.size() * Voters::count, voters_.count(), voters->points);
        put(voter_normals_, runs_.size() * Voters::count, voter_normals_.count(), voters->normals);
    };
    std::optional<Sampler> sampler;
    if (options_.by_area && !mesh.triangles().empty()) {
        sampler.emplace(mesh, whole_surface);
    }
    const bool has_samples = sampler && sampler->has_area();
    if (has_samples) {
        const Samples samples = sampler->draw(0, batch_samples, batch_samples, options_.finds_overlap);
        const std::size_t first = append({row, placed, mesh.origin(), true, 0, batch_samples});
        points_.view(first, batch_samples).copy_from(samples.points);
        weights_.view(first, batch_samples).copy_from(samples.weights);
        if (voters) {
            add_normals(first, samples.normals);
        }
    }
    if (options_.by_vertices || !has_samples) {
        const std::size_t count = mesh.positions().count();
        const std::size_t first = append({row, placed, mesh.origin(), false, 0, count});
        points_.view(first, count).copy_from(mesh.positions());
        weights_.view(first, count).fill(1);
        if (!mesh.is_used().empty()) {
            is_used_.view(first, count).copy_from(mesh.is_used());
        }
        if (voters) {
            add_normals(first, stored_normals(mesh));
        }
    }
}

void Band::measure(const PlacedMesh& placed, const DeviceMesh& target, std::span<std::optional<BatchEntry>> entries,
                   const std::stop_token& stop) const {
    if (runs_.empty()) {
        return;
    }
    const BufferGPU<SurfaceDistance> distances = distances_to(placed, target, stop);
    const Figures figures = options_.finds_percentiles ? rank_on_host(distances) : sum_on_device(distances);
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        std::optional<BatchEntry>& slot = entries[runs_[i].row];
        BatchEntry& entry = slot ? *slot : slot.emplace();
        const auto in_units = [&](std::size_t kind) {
            return batch_figures(figures[i][kind], placed.pose.scale, options_);
        };
        (runs_[i].holds_samples ? entry.surface : entry.all) = in_units(0);
        if (options_.finds_overlap) {
            (runs_[i].holds_samples ? entry.surface_overlap : entry.overlap) = in_units(1);
        }
    }
}

std::vector<Matching> Band::matchings_for(const Meter& meter, std::span<const Placement> of_blocks) const {
    std::vector<Placement> of_voters;
    for (const Run& run : runs_) {
        of_voters.insert(of_voters.end(), Voters::count / band_block, of_blocks[run.first / band_block]);
    }
    const BufferGPU<Placement> placements(voters_.context(), of_voters);
    const std::vector<Ballot> ballots =
        cast_ballots(meter, {.points = voters_, .placements = placements, .run_length = band_block}, voter_normals_);
    std::vector<Matching> matchings;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        matchings.resize(in_whole_blocks(runs_[i].first + runs_[i].count) / band_block,
                         count_ballots(std::span(ballots).subspan(i * Voters::count, Voters::count), meter.mesh()));
    }
    return matchings;
}

BufferGPU<SurfaceDistance> Band::distances_to(const PlacedMesh& placed, const DeviceMesh& target,
                                              const std::stop_token& stop) const {
    const Context context = target.context();
    const Meter meter(target, false);
    std::vector<Placement> of_blocks;
    for (const Run& run : runs_) {
        of_blocks.resize(in_whole_blocks(run.first + run.count) / band_block,
                         placement_between(run.origin, relative_pose(run.mesh, placed), target.origin()));
    }
    const bool judges = options_.finds_overlap && is_partial(target);
    const std::vector<Matching> matchings = judges ? matchings_for(meter, of_blocks) : std::vector<Matching>();
    const std::size_t total = points_.count();
    BufferGPU<SurfaceDistance> distances(context, total, uninitialized, {.name = "batch distances"});
    const std::size_t most_points = context.device().shares_host_memory ? 1 << 19 : 1 << 22;
    const std::size_t pass_size = std::min(points_per_pass(context), most_points);
    for (std::size_t first = 0; first < total; first += pass_size) {
        Monitor{.stop = stop}.report(0);
        const std::size_t count = std::min(pass_size, total - first);
        const BufferGPU<Placement> placements(context,
                                              std::span(of_blocks).subspan(first / band_block, count / band_block));
        BufferGPU<std::uint32_t> nearest(context, judges ? count : 0, uninitialized, {.name = "closest triangles"});
        const Queries queries{.points = points_.view(first, count),
                              .is_used = is_used_.view(first, count),
                              .placements = placements,
                              .run_length = band_block,
                              .noise = rounding_noise(target),
                              .nearest = judges ? std::optional(nearest.view()) : std::nullopt};
        meter.measure(queries, distances.view(first, count));
        if (judges) {
            const BufferGPU<Matching> own(context,
                                          std::span(matchings).subspan(first / band_block, count / band_block));
            drop_unrelated(target, queries, normals_.view(first, count), own, distances.view(first, count));
        }
    }
    return distances;
}

Band::Figures Band::sum_on_device(const In<SurfaceDistance>& distances) const {
    const Context context = distances.context();
    const std::size_t blocks = distances.count() / band_block;
    BufferGPU<BlockSum> on_device(context, 2 * blocks, uninitialized, {.name = "batch sums"});
    context.cached<BatchKernels>().sum_blocks(bvh::shared_range(context, on_device.count()), distances, weights_,
                                              blocks, band_block, on_device);
    const std::vector<BlockSum> sums = on_device.download();
    Figures figures;
    for (const Run& run : runs_) {
        const auto own =
            std::span(sums).subspan(2 * run.first / band_block, 2 * in_whole_blocks(run.count) / band_block);
        figures.push_back({total_of_blocks(own), total_of_blocks(own.subspan(1))});
    }
    return figures;
}

Band::Figures Band::rank_on_host(const In<SurfaceDistance>& distances) const {
    Figures figures(runs_.size());
    const std::vector<SurfaceDistance> found = distances.download();
    const std::vector<float> weights = weights_.download();
    parallel_for(runs_.size(), 1, [&](std::size_t i, std::size_t) {
        const Run& run = runs_[i];
        std::vector<float> lengths(run.count);
        std::vector<std::uint8_t> on_boundary(run.count);
        std::vector<double> areas(run.holds_samples ? run.count : 0);
        for (std::size_t k = 0; k < run.count; ++k) {
            lengths[k] = found[run.first + k].distance;
            on_boundary[k] = static_cast<std::uint8_t>(found[run.first + k].on_boundary);
        }
        std::copy_n(&weights[run.first], areas.size(), areas.begin());
        const Statistics all = weighted_statistics({lengths, {}, areas});
        const bool has_rim = std::ranges::count(on_boundary, 1) > 0;
        figures[i] = {all, has_rim ? weighted_statistics({lengths, on_boundary, areas}) : all};
    });
    return figures;
}

} // namespace clbuf::mesh::detail
