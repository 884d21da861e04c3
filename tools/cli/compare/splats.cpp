#include "splats.hpp"

#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/normals.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace clbuf::cli {
namespace {

/// Fewer points than this are separate marks rather than a surface.
constexpr std::size_t fewest_for_a_surface = 64;

/// Where points lie at random, discs that each reach this many leave one part in a thousand uncovered.
constexpr std::size_t points_per_disc = 8;

/// Sizes and turns the discs, and drops those of repeated points.
void fit_discs(const Context& context, const mesh::Mesh& cloud, std::vector<Splat>& splats) {
    mesh::Mesh chosen;
    for (const Splat& splat : splats) {
        chosen.vertices.push_back(cloud.vertices[splat.point]);
    }
    const mesh::DeviceMesh on_device(context, chosen);
    const mesh::Bvh& sites = on_device.sites();
    if (sites.point_count() < fewest_for_a_surface) {
        return;
    }
    BufferGPU<float> estimated(context, 0, {.element_size = 3, .name = "splat normals"});
    mesh::estimate_normals(on_device.positions(), estimated, {.oriented = false});
    BufferGPU<mesh::NearPoint> found(context, 0, {.name = "splat neighbours"});
    sites.nearest_points(on_device.positions(), points_per_disc, found);

    const std::vector<float> normals = estimated.download();
    const std::vector<mesh::NearPoint> nearest = found.download();
    const auto reach = [&](std::size_t i) { return nearest[points_per_disc * (i + 1) - 1].distance; };
    std::vector<std::uint32_t> kept = sites.order().download();
    std::ranges::sort(kept);
    std::vector<Splat> discs;
    for (const std::size_t i : kept) {
        // A lone point takes its size from its neighbours, or it would hide them.
        std::array<float, points_per_disc> reaches{};
        for (std::size_t k = 0; k < points_per_disc; ++k) {
            const mesh::NearPoint& neighbour = nearest[points_per_disc * i + k];
            reaches[k] = neighbour.found() ? reach(neighbour.index) : 0;
        }
        std::ranges::sort(reaches);
        discs.push_back({splats[i].point,
                         {normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]},
                         std::min(reach(i), 1.3F * reaches[points_per_disc / 2])});
    }
    splats = std::move(discs);
}

} // namespace

std::vector<Splat> splats_of(const Context& context, const mesh::Mesh& cloud) {
    const std::vector<std::uint32_t> finite = mesh::used_vertices(cloud);
    for (std::size_t most = 500'000;; most /= 4) {
        // Every n-th point would fall in with a scanner's rows.
        std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cloud gives the same picture.
        std::vector<Splat> splats;
        for (const std::uint32_t point : finite) {
            if (random() % finite.size() < most) {
                splats.push_back({point});
            }
        }
        try {
            if (splats.size() >= fewest_for_a_surface) {
                fit_discs(context, cloud, splats);
            }
            return splats;
        } catch (const OutOfMemory&) { // NOLINT(bugprone-empty-catch): fewer points are tried next.
        }
    }
}

} // namespace clbuf::cli
