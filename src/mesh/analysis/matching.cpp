#include "matching.hpp"

#include "sampler.hpp"

#include <clbuf/algorithm/gather_scatter.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clbuf::mesh::detail {
namespace {

struct MatchingKernels {
    explicit MatchingKernels(const Context& context) : module(load_module(context, "mesh/analysis/matching.cl")) {}

    Module module;
    TypedKernel<In<float>, In<float>, Count, In<std::uint32_t>, Count, In<Placement>, In<Matching>, Count, In<float>,
                In<std::uint32_t>, In<float>, Out<SurfaceDistance>, Out<float>, Out<Peaks>>
        compare_normals{module, "compare_normals"};
    TypedKernel<In<float>, In<std::uint32_t>, Count, In<SurfaceDistance>, float, Out<std::int32_t>> sum_face_normals{
        module, "sum_face_normals"};
    TypedKernel<In<std::int32_t>, Count, Out<float>> finish_normals{module, "finish_normals"};
};

void compare_normals(const DeviceMesh& target, const Queries& queries, const In<float>& normals,
                     const In<Matching>& matchings, const Out<SurfaceDistance>& results, const Out<float>& cosines) {
    const Context context = target.context();
    const std::size_t count = results.count();
    const BufferGPU<Placement> in_place = null_buffer<Placement>(context);
    BufferGPU<Peaks> no_peaks = null_buffer<Peaks>(context);
    context.cached<MatchingKernels>().compare_normals(
        bvh::shared_range(context, count), queries.points, normals,
        normals.value_count() / std::max<std::size_t>(count, 1), queries.nearest.value(), count,
        queries.placements.value_or(in_place.view()), matchings, queries.run_length, target.positions(),
        target.triangles(), target.triangles().empty() ? target.vertex_normals() : normals.view(0, 0), results, cosines,
        queries.peaks.value_or(no_peaks.view()));
}

/// Has `queries` record their nearest triangles or points, in the buffer returned if they have none of their own.
BufferGPU<std::uint32_t> ask_for_nearest(const Context& context, Queries& queries) {
    BufferGPU<std::uint32_t> nearest(context, queries.nearest ? 0 : queries.points.count(), uninitialized,
                                     {.name = "closest triangles"});
    queries.nearest = queries.nearest.value_or(nearest.view());
    return nearest;
}

/// Unless `results` is empty, a mesh gets only the normals of the vertices that need judging, which are few.
BufferGPU<float> normals_to_judge(const DeviceMesh& mesh, const In<SurfaceDistance>& results, float trusted_distance) {
    const Context context = mesh.context();
    const std::size_t count = mesh.positions().count();
    BufferGPU<float> normals(context, count, uninitialized, {.element_size = 3, .name = "stored normals"});
    if (const std::size_t triangles = mesh.triangles().count(); triangles > 0) {
        const MatchingKernels& kernels = context.cached<MatchingKernels>();
        BufferGPU<std::int32_t> sums(context, count, {.element_size = 4, .name = "sums of normals"});
        kernels.sum_face_normals(bvh::shared_range(context, 3 * triangles), mesh.positions(), mesh.triangles(),
                                 triangles, results, trusted_distance, sums);
        kernels.finish_normals(bvh::shared_range(context, count), sums, count, normals);
    } else {
        normals.copy_from(mesh.vertex_normals());
    }
    return normals;
}

} // namespace

bool is_partial(const DeviceMesh& mesh) {
    return mesh.triangles().empty() || mesh.neighbours().boundary_edges > 0;
}

BufferGPU<float> stored_normals(const DeviceMesh& mesh) {
    return normals_to_judge(mesh, null_buffer<SurfaceDistance>(mesh.context()), 0);
}

Voters::Voters(const DeviceMesh& source)
    : points(source.context(), count, {.element_size = 3, .name = "voters"}),
      normals(source.context(), count, {.element_size = 3, .name = "voters' normals"}) {
    if (source.triangles().empty()) {
        // Steps of the golden ratio fall in with no scanner's rows.
        std::vector<std::uint32_t> chosen(count);
        for (std::size_t i = 0; i < count; ++i) {
            const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1);
            chosen[i] = static_cast<std::uint32_t>(share * static_cast<double>(source.positions().count()));
        }
        const BufferGPU<std::uint32_t> indices(source.context(), chosen);
        gather(source.positions(), indices, points, OutOfRange::skip);
        gather(source.vertex_normals(), indices, normals, OutOfRange::skip);
    } else if (const Sampler sampler(source, core_only); sampler.has_area()) {
        Samples samples = sampler.draw(0, count, count, Sampler::with_normals);
        points = std::move(samples.points);
        normals = std::move(samples.normals);
    } else {
        points.fill(std::numeric_limits<float>::quiet_NaN());
    }
}

std::vector<Ballot> cast_ballots(const Meter& meter, Queries queries, const In<float>& normals) {
    const Context context = meter.mesh().context();
    const BufferGPU<std::uint32_t> nearest = ask_for_nearest(context, queries);
    BufferGPU<SurfaceDistance> results(context, queries.points.count(), uninitialized, {.name = "voters' distances"});
    BufferGPU<float> cosines(context, results.count(), {.name = "voters' cosines"});
    meter.measure(queries, results);
    compare_normals(meter.mesh(), queries, normals, null_buffer<Matching>(context), results, cosines);
    std::vector<Ballot> ballots;
    std::ranges::transform(results.download(), cosines.download(), std::back_inserter(ballots),
                           [](const SurfaceDistance& measured, float cosine) {
                               return Ballot{measured, cosine};
                           });
    return ballots;
}

Matching count_ballots(std::span<const Ballot> ballots, const DeviceMesh& target) {
    std::vector<std::pair<float, float>> valid;
    for (const auto& [measured, cosine] : ballots) {
        if (std::isfinite(measured.distance) && measured.on_boundary == 0) {
            valid.emplace_back(std::abs(measured.distance), cosine);
        }
    }
    if (valid.empty()) {
        return {};
    }
    // The closest quarter are true matches, even where most are not. Twelve times their distance is 3.8 standard
    // deviations of Gaussian noise.
    const auto quartile = valid.begin() + std::ssize(valid) / 4;
    std::ranges::nth_element(valid, quartile, {}, &std::pair<float, float>::first);
    const float noise = rounding_noise(target);
    const float trusted = std::max(12 * quartile->first, 8 * noise);

    const auto votes_for = [&](float facing) {
        return std::ranges::count_if(valid, [&](const auto& ballot) {
            return ballot.first <= std::max(quartile->first, noise) && facing * ballot.second > 0.5F;
        });
    };
    const auto alike = votes_for(1);
    const auto opposed = votes_for(-1);
    return {trusted,
            alike > 19 * opposed   ? 1
            : opposed > 19 * alike ? -1
                                   : 0,
            static_cast<float>(target.core_bounds().diagonal())};
}

Matching find_matching(const DeviceMesh& source, const Transform& placement, const DeviceMesh& target) {
    if (!is_partial(target)) {
        return {};
    }
    const Voters voters(source);
    const BufferGPU<Placement> placements(source.context(),
                                          std::array{placement_between(source.origin(), placement, target.origin())});
    return count_ballots(
        cast_ballots(Meter(target, false), {.points = voters.points, .placements = placements}, voters.normals),
        target);
}

void drop_unrelated(const DeviceMesh& target, const Queries& queries, const In<float>& normals,
                    const In<Matching>& matchings, const Out<SurfaceDistance>& results) {
    BufferGPU<float> no_cosines = null_buffer<float>(target.context());
    compare_normals(target, queries, normals, matchings, results, no_cosines);
}

void measure_and_judge(const Meter& meter, Queries queries, const In<float>& normals, const Matching& matching,
                       const Out<SurfaceDistance>& results) {
    if (std::isinf(matching.trusted_distance)) {
        meter.measure(queries, results);
        return;
    }
    const Context context = meter.mesh().context();
    const BufferGPU<std::uint32_t> nearest = ask_for_nearest(context, queries);
    queries.trusted_distance = matching.trusted_distance;
    meter.measure(queries, results);
    drop_unrelated(meter.mesh(), queries, normals, BufferGPU<Matching>(context, std::array{matching}), results);
}

void measure_and_judge(const Meter& meter, Queries queries, const DeviceMesh& source, const Matching& matching,
                       const Out<SurfaceDistance>& results) {
    const Context context = source.context();
    const BufferGPU<std::uint32_t> nearest = ask_for_nearest(context, queries);
    queries.trusted_distance = matching.trusted_distance;
    meter.measure(queries, results);
    if (std::isfinite(matching.trusted_distance) &&
        queries.peaks.value().download().front().all > matching.trusted_distance) {
        drop_unrelated(meter.mesh(), queries, normals_to_judge(source, results, matching.trusted_distance),
                       BufferGPU<Matching>(context, std::array{matching}), results);
    }
}

} // namespace clbuf::mesh::detail
