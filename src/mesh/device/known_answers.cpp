// The checks run on a flat square from (0, 0) to (16, 16), on which every answer is plain to see.

#include "known_answers.hpp"

#include "../bvh/programs.hpp"

#include <clbuf/mesh/bvh.hpp>
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/verify.hpp>

#include <array>
#include <limits>

namespace clbuf::mesh {
namespace detail {
namespace {

using clbuf::detail::first_mismatch;

/// Cells along each side. That makes enough triangles for a tree of several levels.
constexpr std::uint32_t square_cells = 16;

/// Each cell has corners of its own, so the topology depends on welding. Cell `c` holds triangles 2c and 2c + 1.
struct KnownSquare {
    explicit KnownSquare(const Context& context)
        : vertices(context, 0, {.element_size = 3}), triangles(context, 0, {.element_size = 3}) {
        std::vector<float> coordinates;
        std::vector<std::uint32_t> indices;
        for (std::uint32_t cell = 0; cell < square_cells * square_cells; ++cell) {
            const std::uint32_t row = cell / square_cells;
            const auto x = static_cast<float>(cell % square_cells);
            const auto y = static_cast<float>(row);
            coordinates.insert(coordinates.end(), {x, y, 0, x + 1, y, 0, x + 1, y + 1, 0, x, y + 1, 0});
            const std::uint32_t first = 4 * cell;
            indices.insert(indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
            // The point lies over the cell's first triangle, at weights of a half and a quarter.
            const float height = 1 + static_cast<float>(cell % 5);
            points.insert(points.end(), {x + 0.75F, y + 0.25F, height});
            expected_hits.insert(expected_hits.end(), {height, 2.0 * cell, 0.5, 0.25});
        }
        vertices.assign(coordinates);
        triangles.assign(indices);
    }

    std::string mismatch_of(const RayIntersectionBuffer& hits) const {
        std::vector<double> fields;
        for (const Hit& hit : hits.download()) {
            fields.insert(fields.end(), {hit.distance, static_cast<double>(hit.triangle), hit.u, hit.v});
        }
        return first_mismatch(fields, expected_hits, 1e-3);
    }

    BufferGPU<float> vertices;
    BufferGPU<std::uint32_t> triangles;
    std::vector<float> points;
    std::vector<double> expected_hits;
};

std::string check_closest_points(const Context& context) {
    const KnownSquare square(context);
    RayIntersectionBuffer hits(context);
    Bvh(context, square.vertices, square.triangles)
        .closest_points(BufferGPU<float>(context, square.points, {.element_size = 3}), hits);
    return square.mismatch_of(hits);
}

std::string check_rays(const Context& context) {
    const KnownSquare square(context);
    const BufferGPU<float> origins(context, square.points, {.element_size = 3});
    BufferGPU<float> directions(context, origins.count(), {.element_size = 3});
    directions.fill({0, 0, -2});
    RayIntersectionBuffer hits(context);
    Bvh(context, square.vertices, square.triangles).cast_rays(origins, directions, hits);
    return square.mismatch_of(hits);
}

std::string check_bad_vertex(const Context& context) {
    KnownSquare square(context);
    square.vertices.view(77, 1).fill(std::numeric_limits<float>::quiet_NaN());
    try {
        const Bvh tree(context, square.vertices, square.triangles);
    } catch (const ArgumentError&) {
        return "";
    }
    return "a NaN was accepted";
}

std::string check_topology(const Context& context) {
    KnownSquare square(context);
    const DeviceMesh mesh(std::move(square.vertices), std::move(square.triangles));
    return first_mismatch({static_cast<double>(mesh.neighbours().boundary_edges), mesh.area()},
                          {4 * square_cells, square_cells * square_cells}, 1e-2);
}

} // namespace

clbuf::detail::SelfTest self_test() {
    static constexpr std::array<clbuf::detail::KnownAnswer, 4> checks{{{"closest points", check_closest_points},
                                                                       {"rays", check_rays},
                                                                       {"a bad vertex", check_bad_vertex},
                                                                       {"topology and area", check_topology}}};
    return {clbuf::detail::Library::mesh, kernels(), checks};
}

} // namespace detail

Verification verify_all(const Context& context) {
    Verification verification = verify(context);
    for (CheckResult& result : clbuf::detail::run_self_test(context, detail::self_test())) {
        verification.checks.push_back(std::move(result));
    }
    return verification;
}

} // namespace clbuf::mesh
