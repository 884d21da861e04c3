#include "support/contexts.hpp"
#include "support/files.hpp"
#include "trials.hpp"

#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/threads.hpp>

#include <doctest/doctest.h>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using namespace clbuf::test::trials;
using clbuf::test::shared_context;

namespace {

/// A closed shape with knobs and dents of several sizes, and no symmetry.
Mesh potato() {
    Mesh shape = ball(40);
    Dice dice(3);
    for (int knob = 0; knob < 40; ++knob) {
        const Point top = dice.direction();
        const double width = 0.15 + 0.25 * dice.uniform();
        const double height = (dice.uniform() - 0.4) * width;
        for (Point& vertex : shape.vertices) {
            const double length = std::hypot(vertex[0], vertex[1], vertex[2]);
            const double cosine = std::inner_product(top.begin(), top.end(), vertex.begin(), 0.0) / length;
            const double growth = 1 + height * std::exp(2 * (cosine - 1) / (width * width));
            vertex = {vertex[0] * growth, vertex[1] * growth, vertex[2] * growth};
        }
    }
    return shape;
}

/// An open tube of radius 1 along x.
Mesh tube(double from, double to, double phase = 0) {
    Mesh wall = sheet(48, 0, [](double, double) { return 0.0; });
    for (Point& p : wall.vertices) {
        const double angle = 2 * std::numbers::pi * p[1] + phase;
        p = {std::lerp(from, to, p[0]), std::cos(angle), std::sin(angle)};
    }
    return wall;
}

void check_solved(const Trial& trial, double most_error, const AlignOptions& options = {}) {
    const Alignment found = align(shared_context(), trial.moving, trial.fixed, options);
    CHECK(to_string(found.outcome) == "converged");
    CHECK(trial.error(found.transform) < most_error);
}

std::string_view outcome_of(const Mesh& moving, const Mesh& fixed) {
    return to_string(align(shared_context(), moving, fixed).outcome);
}

} // namespace

TEST_CASE("wholes, pieces and overlapping scans align from any pose, through noise and debris") {
    const Mesh whole = potato();
    std::uint64_t seed = 0;
    for (const Cut cut : {Cut{}, Cut{0.3, 1}, Cut{1, 0.1}, overlapping(0.7), overlapping(0.5), overlapping(0.3)}) {
        for (int repeat = 0; repeat < 2; ++repeat) {
            CAPTURE(seed);
            check_solved(make_trial(whole, cut, seed += 3), 0.002);
        }
    }
}

TEST_CASE("point clouds align from any pose, with each other and with meshes") {
    const Trial meshes = make_trial(potato(), overlapping(0.6), 1);
    for (const int clouds : {1, 2, 3}) {
        CAPTURE(clouds);
        Trial trial = meshes;
        trial.moving.triangles.resize(clouds == 2 ? trial.moving.triangles.size() : 0);
        trial.fixed.triangles.resize(clouds == 1 ? trial.fixed.triangles.size() : 0);
        check_solved(trial, 0.004);
    }
}

TEST_CASE("a cloud of many frames aligns as one frame does") {
    Trial trial = make_trial(potato(), overlapping(0.6), 1);
    trial.fixed = repeated(trial.fixed, 20, {1e-4, 1e-4, 1e-4});
    check_solved(trial, 0.004);
}

TEST_CASE("neither the winding nor the units of a scan matter") {
    Trial trial = make_trial(transformed(potato(), {.scale = 1e-12}), {0.4, 1}, 2);
    trial.moving = reversed(trial.moving);
    check_solved(trial, 0.002);
}

TEST_CASE("a smoothly deformed and trimmed shape aligns") {
    Dice dice(8);
    Trial trial = make_trial(deformed(hills(40), 0.008, dice), {0.8, 1}, 4);
    trial.fixed = hills(40);
    check_solved(trial, 0.03);
}

TEST_CASE("an alignment is the same on any number of threads") {
    const Trial trial = make_trial(potato(), overlapping(0.5), 7);
    const Transform first = align(shared_context(), trial.moving, trial.fixed).transform;
    limit_threads(1);
    const Transform second = align(shared_context(), trial.moving, trial.fixed).transform;
    limit_threads({});
    CHECK(first.matrix() == second.matrix());
}

TEST_CASE("a piece in other units, or at any scale, finds its size and place") {
    for (const double scale : {1.0, 0.001, 25.4, 0.55}) {
        CAPTURE(scale);
        check_solved(make_trial(potato(), {0.15, 1}, 4, scale), 0.002, {.with_scale = true});
    }
}

TEST_CASE("poses that a symmetry makes equal are all right, and a small boss tells others apart") {
    const Mesh brick = box({0, 0, 0}, {3, 2, 1});
    const Transform away = motion(140, {1, 2, -1}, {7, 0, 3});
    CHECK(outcome_of(transformed(brick, away), brick) == "converged");
    CHECK(outcome_of(transformed(tube(0, 6), away), tube(0, 6)) == "converged");
    CHECK(outcome_of(transformed(slice(ball(30), {0, 0, 1}, 0, 0.3), away), ball(30)) == "converged");

    const Mesh keyed = joined({brick, box({0.3, 0.3, 0.9}, {0.6, 0.6, 1.2})});
    for (const Point axis : {Point{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        const Transform turned_over = motion(180, axis, {});
        check_solved({transformed(keyed, turned_over), keyed, keyed, turned_over, 3.7}, 1e-4);
    }
}

TEST_CASE("a piece that fits in several places is ambiguous") {
    const Transform away = motion(70, {1, 2, -1}, {7, 0, 3});
    CHECK(outcome_of(transformed(tube(0, 3), away), tube(0, 12)) == "ambiguous");
    CHECK(outcome_of(transformed(flat_sheet(2, 0, 0), away), box({0, 0, 0}, {4, 3, 2})) == "ambiguous");
    const Mesh twins = joined({hills(20), transformed(hills(20), motion(40, {0, 0, 1}, {2, 0, 0}))});
    CHECK(outcome_of(transformed(hills(20), away), twins) == "ambiguous");

    // One that is given in one of those places stays there.
    const Alignment stayed = align(shared_context(), hills(20), twins);
    CHECK(stayed.converged());
    CHECK(stayed.transform.degrees() < 0.01);
}

TEST_CASE("an aligned pipe stays where it is") {
    const Alignment found = align(shared_context(), tube(0, 20), tube(0, 20, 0.02));
    CHECK(found.converged());
    CHECK(found.transform.degrees() < 1.5);
    CHECK(std::abs(found.transform.translation[0]) < 0.01);
}

TEST_CASE("a shape that is almost its own mirror image is not taken for it") {
    const Mesh bowl =
        sheet(30, -0.5, [](double x, double y) { return x * x * (1 + y) + 0.6 * y * y * y + 0.05 * std::sin(9 * x); });
    const Transform mirror = motion(50, {1, 2, 3}, {4, 0, 0}, -1);
    CHECK(outcome_of(transformed(bowl, mirror), bowl) == "mirrored");
}

TEST_CASE("two subjects whose slight asymmetries happen to be opposite still align") {
    const auto subject = [](double asymmetry, double trait) {
        return sheet(30, -0.5, [=](double x, double y) {
            const double shared = 0.15 * std::cos(9 * x) * std::sin(7 * y * y) + 0.4 * x * x;
            return shared + asymmetry * std::sin(20 * x) + trait * std::cos(15 * y);
        });
    };
    CHECK(outcome_of(subject(0.009, 0), subject(-0.009, 0.003)) == "converged");
}

TEST_CASE("a shifted copy of a flat part is brought to coincide") {
    const Mesh plate = slice(slice(flat_sheet(30, 0, 0), {1, 2, 0}, 0, 0.8), {3, -1, 0}, 0.1, 1);
    const Transform shift{.translation = {0.05, 0.03, 0}};
    check_solved({transformed(plate, shift), plate, plate, shift, 1}, 0.002);
}

TEST_CASE("shapes that have nothing in common do not converge") {
    CHECK(outcome_of(potato(), box({0, 0, 0}, {3, 1, 1})) != "converged");
    const Trial halves = make_trial(potato(), {0.45, 0.45}, 1);
    CHECK(outcome_of(halves.moving, halves.fixed) != "converged");
}

TEST_CASE("real scans align from any pose, at 50% overlap" * doctest::skip(test::meshes().empty())) {
    std::uint64_t seed = 100;
    for (const std::string name : {"skull_lowres.obj", "demosthenes_lowres.obj", "spot.obj", "featuretype.stl"}) {
        CAPTURE(name);
        check_solved(make_trial(read_mesh(test::meshes() / name), overlapping(0.5), ++seed), 0.002);
    }
}

TEST_CASE("another face aligns in all 24 axis conventions" * doctest::skip(test::meshes().empty())) {
    const Mesh face = read_mesh(test::meshes() / "average_face.obj");
    const double diagonal = bounds(face).diagonal();
    Dice dice(12);
    const Mesh other = slice(deformed(face, 0.01 * diagonal, dice), {1, 2, 0}, 0.05, 0.9);
    const DeviceMesh fixed(shared_context(), face);
    const std::array uppermost{motion(0, {1, 0, 0}, {}),   motion(90, {1, 0, 0}, {}), motion(180, {1, 0, 0}, {}),
                               motion(270, {1, 0, 0}, {}), motion(90, {0, 1, 0}, {}), motion(270, {0, 1, 0}, {})};
    for (const Transform& tilt : uppermost) {
        for (const double degrees : {0, 90, 180, 270}) {
            const Trial trial{.truth = other, .away = motion(degrees, {0, 0, 1}, {}) * tilt, .diagonal = diagonal};
            const Alignment found = align({shared_context(), transformed(other, trial.away)}, fixed);
            CHECK(found.converged());
            CHECK(trial.error(found.transform) < 0.03);
        }
    }
}
