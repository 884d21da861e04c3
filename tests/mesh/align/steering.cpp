#include "../analysis/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/align.hpp>

#include <limits>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::check_throws;
using clbuf::test::shared_context;
using doctest::Approx;

namespace {

void check_same_map(const Transform& found, const Transform& wanted, double tolerance) {
    for (const Point corner : {Point{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}) {
        const Point p = found(corner);
        const Point q = wanted(corner);
        CHECK(std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]) < tolerance);
    }
}

} // namespace

TEST_CASE("refining polishes the start, and says when a far pose is better") {
    const Transform away = motion(130, {1, 2, 3}, {5, 0, 1});
    const DeviceMesh fixed(shared_context(), hills(24));
    const DeviceMesh moving(shared_context(), transformed(hills(24), away));
    const AlignOptions rough{.start = motion(10, {0, 1, 1}, {0.03, 0, 0.02}) * away.inverse(), .refine_only = true};
    const Alignment refined = align(moving, fixed, rough);
    CHECK(refined.converged());
    check_same_map(refined.transform * away, {}, 1e-5);
    check_same_map(polish(moving, fixed, rough) * away, {}, 1e-5);

    const Transform half_turn = motion(180, {0, 0, 1}, {1, 1, 0});
    const Alignment stuck = align(moving, fixed, {.start = half_turn * away.inverse(), .refine_only = true});
    CHECK(to_string(stuck.outcome) == "local_minimum");
    CHECK((stuck.transform * away).degrees() > 120);
}

TEST_CASE("a start chooses between equal poses, and keeps its scale") {
    const Mesh brick = box({-3, -2, -1}, {3, 2, 1});
    const Mesh in_inches = transformed(brick, {.scale = 1 / 25.4});
    const Alignment found = align(shared_context(), in_inches, brick, {.start = motion(160, {0, 0, 1}, {}, 25.4)});
    CHECK(found.transform.scale == 25.4);
    check_same_map(found.transform, motion(180, {0, 0, 1}, {}, 25.4), 1e-3);
    check_throws<ArgumentError>([&] { align(shared_context(), brick, brick, {.start = {.scale = -1}}); }, {"mirror"});
}

TEST_CASE("an alignment reports rising progress, and can be cancelled") {
    std::vector<double> shares;
    align(shared_context(), hills(9), cube(), {}, {.progress = [&](double done) { shares.push_back(done); }});
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);

    std::stop_source source;
    const Monitor stopping{[&](double done) { return done > 0 && source.request_stop(); }, source.get_token()};
    CHECK_THROWS_AS(align(shared_context(), hills(9), cube(), {.with_scale = true}, stopping), Cancelled);
}

TEST_CASE("landmarks give the transform that relates them") {
    const double missing = std::numeric_limits<double>::quiet_NaN();
    const Mesh marks{.vertices = {{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {missing, missing, missing}}};
    const Transform move = motion(170, {1, -2, 3}, {555816, 5385885, 185}, 2.5);
    check_same_map(fit_landmarks(marks.vertices, transformed(marks, move).vertices, true), move, 1e-7);

    const Transform rigid = fit_landmarks(marks.vertices, transformed(marks, move).vertices);
    CHECK(rigid.scale == 1);
    CHECK(rigid.degrees() == Approx(170));

    // Mirrored landmarks still give a rotation.
    const std::vector<Point> right{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {0, 0, 0.1}};
    const std::vector<Point> left{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {0, 0, -0.1}};
    CHECK(fit_landmarks(right, left).rotation[2][2] > 0.99);
}

TEST_CASE("landmarks that cannot fix a pose are refused") {
    const std::vector<Point> triangle{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}};
    const std::vector<Point> line{{0, 0, 0}, {1, 1, 1}, {3.333, 3.333, 3.334}};
    const std::span two(triangle.data(), 2);
    check_throws<ArgumentError>([&] { fit_landmarks(two, two); }, {"too few", "are 2"});
    check_throws<ArgumentError>([&] { fit_landmarks(triangle, two); }, {"has 3", "has 2"});
    check_throws<ArgumentError>([&] { fit_landmarks(triangle, line); }, {"fixed", "collinear"});
    check_throws<ArgumentError>(
        [&] {
            fit_landmarks(std::vector(3, Point{7, 7, 7}), triangle);
        },
        {"moving", "collinear"});
}

TEST_CASE("a ratio of sizes suggests a change of units") {
    CHECK(likely_unit_factor(9) == 10);
    CHECK(likely_unit_factor(1 / 26.0) == 1 / 25.4);
    CHECK(likely_unit_factor(5276) == 1000);
    for (const double ratio : {0.0, 1.0, 4.0, 16.0, std::numeric_limits<double>::quiet_NaN()}) {
        CHECK_FALSE(likely_unit_factor(ratio));
    }
}
