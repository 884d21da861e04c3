// Nearest points, normals and curvature on the skull's vertices.

#include "harness.hpp"
#include "kd_tree.hpp"
#include "python_peer.hpp"
#include "reading_files.hpp"
#include "scan_pair.hpp"

#include <clbuf/mesh/curvature.hpp>
#include <clbuf/mesh/normals.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clbuf::bench {
namespace {

bool is_same_distance(double a, double b) {
    return std::abs(a - b) <= 2e-6 * b;
}

/// Every point found is checked against its own distance, a sample against brute force, and all against nanoflann.
void time_nearest(const Context& context, const oracle::Points& cloud, std::size_t k, double gpu_ms) {
    Row row{.work = fmt::format("build + {} nearest", k), .target = on(context, {}, gpu_ms), .target_speedup = 3};
    if (!wanted(row.work)) {
        return;
    }
    const oracle::Points queries = displaced(cloud, near_amplitude);
    const BufferGPU<float> points(context, cloud, {.element_size = 3});
    const BufferGPU<float> sites(context, queries, {.element_size = 3});
    std::vector<mesh::NearPoint> found;
    if (k == 1) {
        mesh::RayIntersectionBuffer hits(context);
        row.value = median_ms(context, [&] { mesh::Bvh(context, points).closest_points(sites, hits); });
        for (const mesh::Hit& hit : hits.download()) {
            found.push_back({hit.distance, hit.triangle});
        }
    } else {
        BufferGPU<mesh::NearPoint> nearest(context);
        row.value = median_ms(context, [&] { mesh::Bvh(context, points).nearest_points(sites, k, nearest); });
        found = nearest.download();
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        require(is_same_distance(found[i].distance, oracle::distance(cloud.at(found[i].index), queries[i / k])),
                row.work);
    }
    for (std::size_t query = 0; query < queries.size(); query += queries.size() / 3 + 1) {
        require(
            is_same_distance(found[k * query + k - 1].distance, oracle::sorted_distances(cloud, queries[query])[k - 1]),
            row.work);
    }
#ifdef CLBUF_BENCH_NANOFLANN
    std::vector<float> squares;
    std::vector<std::uint32_t> indices;
    for (const std::size_t leaf_size : {10, 32}) {
        if (context.device().type == DeviceType::cpu) {
            const auto search = [&] { nanoflann_nearest(cloud, queries, k, leaf_size, squares, indices); };
            const double time = quantile(times_ms(search, {.at_least = 3}), 0.5);
            row.peer_value = row.peer.empty() ? time : std::min(row.peer_value, time);
            row.peer = "nanoflann";
        }
    }
    for (std::size_t i = 0; i < squares.size(); ++i) {
        require(is_same_distance(found[i].distance, std::sqrt(squares[i])), row.work);
    }
#endif
    report(row);
}

/// `figure` must be within `tolerance` of the peer's, as a share of it.
void report_with_python_peer(Row row, std::string peer, std::vector<std::string> words, double figure,
                             double tolerance) {
    if (const auto result = run_python_peer(std::move(words))) {
        require(std::abs(figure / result->figure - 1) < tolerance,
                fmt::format("{}: {} against {}", row.work, figure, result->figure));
        row.peer = std::move(peer);
        row.peer_value = 1e3 * result->seconds;
    }
    report(row);
}

void time_normals(const Context& context, bool oriented) {
    Row row{.work = oriented ? "build + normals, oriented" : "build + normals, either way",
            .target_speedup = on(context, 3, {})};
    if (!wanted(row.work)) {
        return;
    }
    const mesh::Mesh skull = skull_scan(2);
    const BufferGPU<float> points(context, mesh::recentred(skull.vertices, {}), {.element_size = 3});
    BufferGPU<float> normals(context, 0, {.element_size = 3});
    row.value = median_ms(context, [&] { mesh::estimate_normals(points, normals, {.oriented = oriented}); });

    const std::vector<float> found = normals.download();
    const std::vector<float> of_faces = mesh::DeviceMesh(context, skull).vertex_normals().download();
    const auto count = static_cast<double>(skull.vertices.size());
    double agreeing = 0;
    double upright = 0;
    for (auto normal = found.begin(), other = of_faces.begin(); normal != found.end(); normal += 3, other += 3) {
        const double cosine = std::inner_product(normal, normal + 3, other, 0.0);
        agreeing += (oriented ? cosine > 0 : std::abs(cosine) > 0.7) ? 1 : 0;
        upright += std::abs(normal[2]);
    }
    require(agreeing > 0.95 * count, fmt::format("{}: {} agree", row.work, agreeing));
    if (oriented) {
        report(row);
        report({.work = "  those that face as the triangles do", .value = 100 * agreeing / count, .unit = "%"});
    } else {
        const ScratchFile file(skull, FileKind::binary_ply);
        report_with_python_peer(row, "Open3D", {"normals", file.path().string()}, upright / count, 1e-3);
    }
}

/// libigl's radius is a whole number of mean edges, and this is its default.
constexpr int radius_in_edges = 5;

void time_curvature(const Context& context, bool is_automatic) {
    Row row{.work = is_automatic ? "curvature, automatic radius" : "curvature, radius of 5 edges",
            .target_speedup = on(context, 10, {})};
    if (!wanted(row.work)) {
        return;
    }
    const oracle::Surface surface = load_scan(mesh_folder() / "skull.obj");
    double edges = 0;
    for (const auto [a, b, c] : surface.triangles) {
        for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
            edges += oracle::distance(surface.vertices[from], surface.vertices[to]);
        }
    }
    const double radius = radius_in_edges * edges / (3 * static_cast<double>(surface.triangles.size()));
    const mesh::Mesh skull = skull_scan(0);
    std::vector<mesh::VertexCurvature> found;
    row.value = median_ms(context, [&] {
        found = mesh::curvature({context, skull}, {is_automatic ? std::nullopt : std::optional(radius)})
                    .vertices.download();
    });

    std::vector<double> magnitudes;
    for (const mesh::VertexCurvature& vertex : found) {
        if (std::isfinite(vertex.mean)) {
            magnitudes.push_back(std::abs(vertex.mean));
        }
    }
    require(magnitudes.size() > found.size() * 99 / 100, row.work);
    if (is_automatic) {
        report(row);
    } else {
        report_with_python_peer(row, "libigl",
                                {"curvature", (mesh_folder() / "skull.obj").string(), std::to_string(radius_in_edges)},
                                quantile(magnitudes, 0.5), 0.15);
    }
}

void run_clouds(const Context& context) {
    const oracle::Points cloud = load_scan(mesh_folder() / "skull.obj", 2).vertices;
    time_nearest(context, cloud, 1, 1);
    time_nearest(context, cloud, 16, 6);
    time_normals(context, false);
    time_normals(context, true);
    time_curvature(context, false);
    time_curvature(context, true);
}

const Suite clouds_suite("clouds", run_clouds, false);

} // namespace
} // namespace clbuf::bench
