#include "upload.hpp"

#include "../geometry/host_memory.hpp"
#include "../geometry/primitives.hpp"
#include "survey.hpp"

#include <clbuf/mesh/threads.hpp>

#include <spdlog/fmt/fmt.h>

#include <atomic>
#include <random>

namespace clbuf::mesh::detail {
namespace {

constexpr double largest_coordinate = 1e30;

/// Takes a pass over the whole mesh, so it is only called on suspicion.
void check_range(const Mesh& mesh) {
    const Bounds box = bounds(mesh);
    double extent = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        extent = std::max(extent, box.max[axis] - box.min[axis]);
        if (const double farthest = std::max(box.max[axis], -box.min[axis]); farthest > largest_coordinate) {
            throw ArgumentError(
                fmt::format("a coordinate has magnitude {}, and the limit is {}", farthest, largest_coordinate));
        }
    }
    if (extent > 0 && extent < 1 / largest_coordinate) {
        throw ArgumentError(fmt::format("the mesh is {} wide, and the least is {:g}", extent, 1 / largest_coordinate));
    }
}

/// What the conversion of the vertices has met.
struct Oddities {
    std::atomic<std::size_t> missing = 0;
    std::atomic<bool> has_huge = false;
    std::atomic<bool> has_width = false;
};

void convert(std::span<const Point> points, const Point& origin, std::array<float, 3>* converted, Oddities& met) {
    const Point first = points.front();
    std::size_t missing = 0;
    bool has_huge = false;
    bool has_width = false;
    for (const Point& point : points) {
        *converted++ = narrowed(minus(point, origin));
        if (std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) <= largest_coordinate) [[likely]] {
            has_width = has_width || length(minus(point, first)) > 2 / largest_coordinate;
        } else if (is_finite(point)) {
            has_huge = true;
        } else {
            ++missing;
        }
    }
    met.missing += missing;
    if (has_huge) {
        met.has_huge = true;
    }
    if (has_width) {
        met.has_width = true;
    }
}

} // namespace

Bounds rough_bounds(const Mesh& mesh) {
    const std::size_t population = mesh.triangles.empty() ? mesh.vertices.size() : 3 * mesh.triangles.size();
    const std::size_t count = std::min(population, survey_samples);
    std::vector<Point> sample;
    std::minstd_rand jitter; // NOLINT(cert-msc51-cpp): the same mesh must give the same box
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t pick = (i * population + jitter() % population) / count;
        const std::size_t vertex = mesh.triangles.empty() ? pick : mesh.triangles[pick / 3][pick % 3];
        if (vertex < mesh.vertices.size() && is_finite(mesh.vertices[vertex])) {
            sample.push_back(mesh.vertices[vertex]);
        }
    }
    return sample.empty() ? bounds(mesh) : trimmed_bounds(std::move(sample));
}

Point round_origin(const Bounds& box) {
    Point origin = box.centre();
    if (std::isnormal(box.diagonal())) {
        const double step = std::ldexp(1.0, std::ilogb(box.diagonal()));
        for (double& coordinate : origin) {
            coordinate -= std::remainder(coordinate, step);
        }
    }
    return origin;
}

Uploaded upload(const Context& context, const Mesh& mesh, const Point& origin) {
    check_counts(mesh.vertices.size(), mesh.triangles.size());
    Uploaded result{{context, mesh.vertices.size(), uninitialized, {.element_size = 3, .name = "mesh positions"}},
                    BufferGPU<std::uint32_t>(context, 0, {.element_size = 3, .name = "mesh triangles"})};

    // One batch of floats is used again and again, since fresh memory costs more than the conversion.
    const std::size_t batch_size = std::min<std::size_t>(mesh.vertices.size(), 1 << 20);
    const auto batch = std::make_unique_for_overwrite<std::array<float, 3>[]>(batch_size);
    fault_in(batch.get(), batch_size * sizeof(batch[0]));
    Oddities met;
    for (std::size_t first = 0; first < mesh.vertices.size(); first += batch_size) {
        const auto points = std::span(mesh.vertices).subspan(first, std::min(batch_size, mesh.vertices.size() - first));
        parallel_for(points.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
            convert(points.subspan(begin, end - begin), origin, &batch[begin], met);
        });
        result.positions.upload(std::span(batch.get(), points.size()), first);
    }
    if (met.has_huge || !met.has_width) {
        check_range(mesh);
    }

    result.missing_vertices = met.missing;
    if (result.missing_vertices == 0) {
        result.triangles.assign(mesh.triangles);
    } else {
        result.triangles.assign(whole_triangles(mesh));
        if (result.triangles.empty() && !mesh.triangles.empty()) {
            throw ArgumentError("every triangle has a corner that is NaN or infinite");
        }
    }
    return result;
}

} // namespace clbuf::mesh::detail
