#include "../analysis/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

/// Moves `in_place` away, aligns it to `fixed`, and gives the farthest that a vertex ends from where it began, as a
/// share of the diagonal.
double recovery_error(const Mesh& in_place, const Mesh& fixed, const Transform& away,
                      const AlignOptions& options = {}) {
    const Alignment alignment = align(shared_context(), transformed(in_place, away), fixed, options);
    CHECK(to_string(alignment.outcome) == "converged");
    double worst = 0;
    for (const Point& start : in_place.vertices) {
        const Point end = alignment.transform(away(start));
        worst = std::max(worst, std::hypot(end[0] - start[0], end[1] - start[1], end[2] - start[2]));
    }
    return worst / bounds(fixed).diagonal();
}

/// A slice across one axis, between two shares of the mesh's area.
Mesh slab(Mesh mesh, std::size_t axis, double from, double to) {
    const auto height = [&](const Triangle& triangle) { return mesh.vertices[triangle[0]][axis]; };
    std::sort(mesh.triangles.begin(), mesh.triangles.end(), [&](auto& a, auto& b) { return height(a) < height(b); });
    const double total = area(mesh);
    double share = 0;
    std::erase_if(mesh.triangles, [&](const Triangle& t) {
        share += area({{mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]}, {{0, 1, 2}}}) / total;
        return share < from || share > to;
    });
    return mesh;
}

const Point turning_axes[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {1, -2, 1.5}, {-1, -1, -3}};

} // namespace

TEST_CASE("a transform, its inverse, its angle and its matrix agree") {
    const Transform move = motion(30, {1, 2, 3}, {4, 5, 6}, 2);
    CHECK(move.degrees() == doctest::Approx(30));
    CHECK(move.inverse()(move({7, 8, 9}))[1] == doctest::Approx(8));
    CHECK(move.matrix()[1][0] + move.matrix()[1][3] == doctest::Approx(move({1, 0, 0})[1]));
}

TEST_CASE("alignment recovers a far translation and a 30-degree turn at 70% overlap") {
    for (const Point& axis : turning_axes) {
        CHECK(recovery_error(hills(40, 0.3), hills(40), motion(30, axis, {555816, 5385885, 185})) < 1e-5);
    }
}

TEST_CASE("alignment ignores outliers, and averages noise") {
    Mesh scan = hills(60, 0.1);
    std::mt19937 random(5);
    for (Point& vertex : scan.vertices) {
        const bool is_on_lump = std::hypot(vertex[0] - 0.4, vertex[1] - 0.4) < 0.25;
        vertex[2] += (is_on_lump ? 0.1 : 0) + std::normal_distribution(0.0, 0.001)(random);
    }
    CHECK(recovery_error(scan, hills(60), motion(15, {1, 1, 0}, {0.2, 0, 1})) < 5e-4);
    const Alignment alignment = align(shared_context(), scan, hills(60));
    CHECK(alignment.inliers == doctest::Approx(0.6).epsilon(0.08));
    CHECK(alignment.rms < 0.0015);
}

TEST_CASE("alignment finds a scale only when asked") {
    for (const double scale : {0.001, 1.1, 25.4}) {
        CHECK(recovery_error(hills(30, 0.1), hills(30), motion(25, {1, 2, 3}, {9, 9, 9}, scale), {.with_scale = true}) <
              1e-5);
    }
    CHECK(align(shared_context(), transformed(hills(9), {.scale = 1.1}), hills(9)).transform.scale == 1);
}

TEST_CASE("either side of an alignment may be a point cloud") {
    const Transform away = motion(30, {1, 2, 3}, {-7, 0, 2});
    CHECK(recovery_error({.vertices = hills(30).vertices}, hills(30), away) < 1e-5);
    CHECK(recovery_error(hills(30), {.vertices = hills(30).vertices}, away) < 1e-5);
}

TEST_CASE("a symmetric part is not turned over, and a thin one is held by its narrow sides") {
    Mesh plate = cube();
    for (Point& vertex : plate.vertices) {
        vertex = {3 * vertex[0], 2 * vertex[1], 0.1 * vertex[2]};
    }
    CHECK(recovery_error(plate, plate, {}) < 1e-5);
    CHECK(recovery_error(plate, plate, motion(12, {0.2, 0.1, 1}, {0.3, 0.2, 0.5})) < 1e-4);
    CHECK(align(shared_context(), flat_sheet(3, 0, 0.01), flat_sheet(4, 0, 0)).transform.degrees() < 0.01);
}

TEST_CASE("an alignment says when it has not converged") {
    CHECK(align(shared_context(), cube(), hills(9)).converged() == false);
    CHECK(align(shared_context(), cube(1), cube(2)).converged() == false);
    CHECK(align(shared_context(), {.vertices = {{1, 2, 3}}}, cube()).outcome == AlignOutcome::no_overlap);
    test::check_throws<ArgumentError>([] { align(shared_context(), cube(), cube(), {.samples = 3}); }, {"64", "not 3"});
}

TEST_CASE("an alignment stops at its iteration limit [small]") {
    const Alignment alignment = align(shared_context(), transformed(cube(), motion(10, {1, 2, 3}, {9, 0, 0})), cube(),
                                      {.samples = 64, .max_iterations = 1});
    CHECK(alignment.outcome == AlignOutcome::iteration_limit);
    CHECK(alignment.iterations <= 10);
    CHECK(alignment.transform({9, 0, 0})[0] == doctest::Approx(0).epsilon(0.1));
}

TEST_CASE("real scans align at 70% overlap" * doctest::skip(test::meshes().empty())) {
    for (const std::string name : {"skull_lowres.obj", "demosthenes_lowres.obj", "hammer_scan.obj", "spot.obj"}) {
        const Mesh whole = read_mesh(test::meshes() / name);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            CAPTURE(name);
            CAPTURE(axis);
            const Transform away = motion(30, turning_axes[axis + 2], {1000, -2000, 500});
            CHECK(recovery_error(slab(whole, axis, 0, 0.77), slab(whole, axis, 0.23, 1), away) < 1e-4);
        }
    }
}
