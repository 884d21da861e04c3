#include "embree.hpp"
#include "harness.hpp"
#include "scan_pair.hpp"

#include <clbuf/mesh/bvh.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <tuple>

namespace clbuf::bench {
namespace {

using oracle::Points;
using Builder = EmbreeScene::Builder;

constexpr std::size_t scattering_stride = 7919;

/// A row's targets: a ratio to Embree on a CPU, and milliseconds on a GPU.
struct QueryTargets {
    std::optional<double> cpu_speedup;
    std::optional<double> gpu_ms;
};

/// Times queries on one mesh. Every hit is checked against its own triangle, a sample against brute force, and all
/// against Embree where that runs.
class MeshBench {
public:
    /// Tolerances are shares of `diagonal`, by default the mesh's own.
    MeshBench(const Context& context, std::string name, oracle::Surface surface, double diagonal = 0)
        : context_(context), name_(std::move(name)), surface_(std::move(surface)),
          diagonal_(diagonal > 0 ? diagonal : oracle::diagonal(surface_.vertices)),
          vertices_(upload(surface_.vertices)), triangles_(context, surface_.triangles, {.element_size = 3}),
          hits_(context) {
        surface_.vertices.reserve(surface_.vertices.size() + 1);
    }

    const Points& vertices() const { return surface_.vertices; }

    /// For meshes on which Embree would take minutes.
    void leave_out_embree() { runs_embree_ = false; }

    void build(QueryTargets targets = {}) {
        Row row = row_for("BVH build", targets);
        if (!wanted(row.work)) {
            return;
        }
        std::optional<mesh::Bvh> bvh;
        row.value = median_ms(context_, [&] { bvh.emplace(context_, vertices_, triangles_); });
        require_holds_own_vertices(*bvh);
        add_embree(row, [&](auto builder) { return median_of([&] { embree_scene(builder, false); }); });
        report(row);

        row = row_for("refit", {});
        row.value = median_ms(context_, [&] { bvh->refit(vertices_, triangles_); });
        require_holds_own_vertices(*bvh);
        report(row);
    }

    /// `mean`, if given, is the right mean distance over the diagonal. Like `rays`, it returns the time, or zero for a
    /// row that is not wanted.
    double closest(std::string_view kind, const Points& queries, QueryTargets targets = {}, double mean = 0) {
        Row row = row_for(fmt::format("build + closest, {}", kind), targets);
        if (!wanted(row.work)) {
            return 0;
        }
        const BufferGPU<float> points = upload(queries);
        row.value =
            median_ms(context_, [&] { mesh::Bvh(context_, vertices_, triangles_).closest_points(points, hits_); });

        const std::vector<mesh::Hit> hits = hits_.download();
        const auto is_right = [&](std::size_t query) {
            return agree(hits[query].distance, oracle::distance_to_surface(surface_, queries[query]));
        };
        double sum = 0;
        for (std::size_t query = 0; query < queries.size(); ++query) {
            const float distance = hits[query].distance;
            sum += distance;
            require(agree(distance, oracle::distance_to_hit(surface_, hits[query], queries[query])), row.work);
            require(!is_sampled(query, hits.size()) || is_right(query), row.work);
        }
        require(mean == 0 || std::abs(sum / static_cast<double>(hits.size()) / diagonal_ - mean) < 2e-7, row.work);

        add_embree(row, [&](auto builder) {
            std::vector<float> distances;
            const double ms = median_of([&] { embree_scene(builder, false).closest_points(queries, distances); });
            require_mostly_agree(hits, distances, is_right, row.work);
            return ms;
        });
        report(row);
        return row.value;
    }

    double rays(std::string_view kind, const oracle::Rays& rays, QueryTargets targets = {}) {
        Row row = row_for(fmt::format("rays, {}", kind), targets);
        if (!wanted(row.work)) {
            return 0;
        }
        const mesh::Bvh bvh(context_, vertices_, triangles_);
        const BufferGPU<float> origins = upload(rays.origins);
        const BufferGPU<float> directions = upload(rays.directions);
        row.value = median_ms(context_, [&] { bvh.cast_rays(origins, directions, hits_); });

        const std::vector<mesh::Hit> hits = hits_.download();
        const auto is_right = [&](std::size_t ray) {
            const auto certain = oracle::crossings(surface_, rays.origins[ray], rays.directions[ray], 0.05);
            return certain.empty() || hits[ray].distance < certain[0] + 1e-4 * diagonal_;
        };
        for (std::size_t ray = 0; ray < hits.size(); ++ray) {
            const auto& origin = rays.origins[ray];
            const auto& direction = rays.directions[ray];
            require(!hits[ray].found() || agree(0, oracle::ray_hit_error(surface_, hits[ray], origin, direction)),
                    row.work);
            require(!is_sampled(ray, hits.size()) || is_right(ray), row.work);
        }

        add_embree(
            row,
            [&](auto builder) {
                const auto scene = embree_scene(builder, true);
                std::vector<float> distances;
                const double ms = median_of([&] { scene.cast_rays(rays, distances); });
                require_mostly_agree(hits, distances, is_right, row.work);
                return ms;
            },
            Builder::spatial_splits);
        report(row);
        return row.value;
    }

private:
    BufferGPU<float> upload(const Points& points) const { return {context_, points, {.element_size = 3}}; }

    Row row_for(std::string_view work, QueryTargets targets) const {
        return {.work = fmt::format("{}: {}", name_, work),
                .target = on(context_, {}, targets.gpu_ms),
                .target_speedup = on(context_, targets.cpu_speedup, {})};
    }

    bool agree(double a, double b, double share = 2e-6) const { return a == b || std::abs(a - b) <= share * diagonal_; }

    static bool is_sampled(std::size_t item, std::size_t count) { return item % (count / 8 + 1) == count / 16; }

    static double median_of(const std::function<void()>& work) {
        return quantile(times_ms(work, {.at_least = 3}), 0.5);
    }

    template <class Choice>
    auto embree_scene(Choice builder, bool robust) const {
        return EmbreeScene(surface_, builder, robust);
    }

    /// Gives the row Embree's time with whichever of its builders, up to `last`, is fastest for this work.
    template <class Time>
    void add_embree(Row& row, const Time& time, Builder last = Builder::binned) const {
        if constexpr (has_embree) {
            row.peer_value = std::numeric_limits<double>::infinity();
            for (const Builder builder : {Builder::morton, Builder::binned, Builder::spatial_splits}) {
                if (runs_embree_ && builder <= last && context_.device().type == DeviceType::cpu) {
                    row.peer = "Embree";
                    row.peer_value = std::min(row.peer_value, time(builder));
                }
            }
        }
    }

    /// The two differ where a ray grazes a silhouette or a rim, and where Embree's callback is inexact on a sliver.
    /// `is_right` settles the first few by brute force.
    void require_mostly_agree(const std::vector<mesh::Hit>& hits, const std::vector<float>& distances,
                              const std::function<bool(std::size_t)>& is_right, std::string_view work) const {
        std::size_t differing = 0;
        for (std::size_t item = 0; item < hits.size(); ++item) {
            if (!agree(hits[item].distance, distances[item], 1e-5) && ++differing <= 16) {
                require(is_right(item), work);
            }
        }
        require(differing <= hits.size() / 20 + 1, fmt::format("{}: {} differ from Embree", work, differing));
    }

    void require_holds_own_vertices(const mesh::Bvh& bvh) {
        bvh.closest_points(vertices_, hits_);
        require(std::ranges::all_of(hits_.download(), [](const mesh::Hit& hit) { return hit.distance == 0; }), name_);
    }

    Context context_;
    std::string name_;
    oracle::Surface surface_;
    double diagonal_;
    BufferGPU<float> vertices_;
    BufferGPU<std::uint32_t> triangles_;
    mesh::RayIntersectionBuffer hits_;
    bool runs_embree_ = true;
};

void run_scan_pair(const Context& context) {
    const auto skull = [&](unsigned levels) {
        return MeshBench(context, fmt::format("L = {}", levels), load_scan(mesh_folder() / "skull.obj", levels));
    };
    MeshBench small = skull(0);
    small.closest("near", displaced(small.vertices(), near_amplitude), {.cpu_speedup = 2});

    MeshBench large = skull(2);
    large.build({.gpu_ms = 0.9});
    large.closest("near", displaced(large.vertices(), near_amplitude), {4, 2.0}, 0.0011409);
    large.closest("far", displaced(large.vertices(), far_amplitude), {8, 7}, 0.0149029);
    large.rays("projection", scan_rays(large.vertices(), 1), {2, 0.6});
    large.rays("scattered", scan_rays(large.vertices(), scattering_stride), {1.2, 1.2});

    if (context.device().type != DeviceType::cpu) {
        MeshBench huge = skull(3);
        huge.closest("near", displaced(huge.vertices(), near_amplitude), {.gpu_ms = 8});
    }
}

/// Queries come from the vertices after `query_levels` subdivisions.
void run_shape(const Context& context, std::string name, const oracle::Surface& surface, unsigned query_levels = 0) {
    const Points sites = oracle::subdivided(surface, query_levels).vertices;
    Points shuffled = displaced(sites, near_amplitude);
    std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937());

    MeshBench bench(context, std::move(name), surface);
    bench.closest("shuffled", shuffled);
    bench.closest("far", displaced(sites, far_amplitude));
    // Aimed beside the vertices: on an open mesh, rounding decides whether a ray through one hits.
    bench.rays("scattered", scan_rays(displaced(sites, near_amplitude), scattering_stride));
}

void run_shapes(const Context& context) {
    run_shape(context, "hammer", load_scan(mesh_folder() / "hammer_scan.obj"), 1);
    run_shape(context, "bust", load_scan(mesh_folder() / "demosthenes_lowres.obj"), 2);
    run_shape(context, "smooth ball", oracle::ball(8));
    run_shape(context, "tube of slivers", oracle::tube(2000), 2);
    run_shape(context, "soup of slivers", oracle::soup(30000, 0.2F, 0.002F));
    run_shape(context, "128 triangles", oracle::ball(2));
}

void report_ratio(std::string work, double time, double base_time, double target) {
    if (time > 0 && base_time > 0) {
        report({.work = std::move(work), .value = time / base_time, .unit = "x", .target = target});
    }
}

/// The times for closest points and for rays, with one of each for every triangle.
std::pair<double, double> time_slivers(const Context& context, std::string_view name, const oracle::Surface& surface) {
    const std::size_t count = surface.triangles.size();
    const Points sites = oracle::points_on(surface, count);
    MeshBench bench(context, fmt::format("{} of {} slivers", name, count), surface);
    bench.leave_out_embree();
    return {bench.closest("near", displaced(sites, near_amplitude)),
            bench.rays("scattered", oracle::aimed(oracle::random_points(count, 2), sites))};
}

void run_cad_parts(const Context& context) {
    const oracle::Surface part = load_scan(mesh_folder() / "featuretype.stl");
    const Points sites = oracle::subdivided(part, 3).vertices;
    MeshBench coarse(context, "CAD part", part);
    coarse.closest("near", displaced(sites, near_amplitude));
    coarse.rays("scattered", scan_rays(displaced(sites, near_amplitude), scattering_stride), {.cpu_speedup = 1.2});

    MeshBench fine(context, "CAD part, L = 4", oracle::subdivided(part, 4));
    fine.closest("near", displaced(fine.vertices(), near_amplitude), {.gpu_ms = 1.4});

    for (const auto& [name, small, large] : {std::tuple{"pipe", oracle::tube(5000), oracle::tube(50000)},
                                             {"fan", oracle::fan(10002), oracle::fan(100002)}}) {
        const auto [closest, rays] = time_slivers(context, name, small);
        const auto [more_closest, more_rays] = time_slivers(context, name, large);
        report_ratio(fmt::format("{}: closest, 10 times the size", name), more_closest, closest, 20);
        report_ratio(fmt::format("{}: rays, 10 times the size", name), more_rays, rays, 20);
    }
}

/// A ball alone, and then with a speck for every 300 vertices.
void run_strays(const Context& context) {
    const oracle::Surface clean = oracle::ball(8);
    const Points queries = displaced(clean.vertices, near_amplitude);
    const auto time = [&](std::string name, const oracle::Surface& surface) {
        MeshBench bench(context, std::move(name), surface, oracle::diagonal(queries));
        bench.leave_out_embree();
        return bench.closest("near", queries);
    };
    const double clean_time = time("ball", clean);
    for (const float reach : {1e3F, 1e30F}) {
        const oracle::Surface dirty = oracle::with_specks(clean, queries.size() / 300, reach);
        const std::string name = fmt::format("ball and strays out to {}", reach);
        report_ratio(name + ": against the ball alone", time(name, dirty), clean_time, 2);
    }
}

const Suite scan_pair_suite("scan-pair", run_scan_pair);
const Suite shapes_suite("mesh-shapes", run_shapes, false);
const Suite cad_parts_suite("cad-parts", run_cad_parts, false);
const Suite strays_suite("strays", run_strays, false);

} // namespace
} // namespace clbuf::bench
