#include "../analysis/shapes.hpp"
#include "support/contexts.hpp"

#include <clbuf/mesh/surface.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

/// Checks the signs and the inside test at random points against the winding numbers of `clean`, which faces outwards.
/// Points near a hole, where that number is near one half, may go either way.
void check_inside(const Mesh& dirty, const Mesh& clean, std::size_t count = 1500) {
    const Bounds box = bounds(clean);
    std::mt19937 random(11);
    std::vector<Point> points(count);
    for (Point& point : points) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            point[axis] = std::uniform_real_distribution(box.min[axis] - 0.3, box.max[axis] + 0.3)(random);
        }
    }
    const DeviceMesh mesh(shared_context(), dirty);
    const BufferGPU<float> queries(shared_context(), recentred(points, mesh.origin()), {.element_size = 3});
    BufferGPU<SurfaceDistance> results(shared_context());
    Surface(mesh, {.is_signed = true}).distances(queries, results);
    BufferGPU<std::uint8_t> flags(shared_context());
    mesh.contains(queries, flags);

    const std::vector<SurfaceDistance> distances = results.download();
    const std::vector<std::uint8_t> is_inside = flags.download();
    int wrong_signs = 0;
    int wrong_flags = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (const double winding = std::abs(winding_number(clean, points[i])); std::abs(winding - 0.5) > 0.15) {
            wrong_signs += static_cast<int>((distances[i].distance < 0) != (winding > 0.5));
            wrong_flags += static_cast<int>((is_inside[i] != 0) != (winding > 0.5));
        }
    }
    CHECK(wrong_signs == 0);
    CHECK(wrong_flags == 0);
}

void check_as_given(const Mesh& mesh) {
    check_inside(mesh, mesh);
}

Mesh unit_box(const Point& corner, double side = 1) {
    return box(corner, {corner[0] + side, corner[1] + side, corner[2] + side});
}

Mesh without_last(Mesh mesh, std::size_t count) {
    mesh.triangles.resize(mesh.triangles.size() - count);
    return mesh;
}

const Mesh first_box = unit_box({0, 0, 0});
const Mesh hollow = joined({unit_box({0, 0, 0}, 2), reversed(unit_box({0.5, 0.5, 0.5}))});

} // namespace

TEST_CASE("the inside of a box without its lid [small]") {
    check_inside(without_last(first_box, 2), without_last(first_box, 2), 16);
}

TEST_CASE("bodies that touch or overlap have the inside of their union, whichever way each faces") {
    const Mesh others[] = {unit_box({1, 0, 0}),       with_other_diagonals(unit_box({1, 0, 0})),
                           unit_box({1, 1, 0}),       unit_box({0.2, 0.3, 1}, 0.5),
                           unit_box({0.5, 0.5, 0.5}), box({0, 0, 0}, {2, 1, 1}),
                           unit_box({1.3, 1.3, 1.3}), first_box};
    for (const Mesh& other : others) {
        CAPTURE(&other - others);
        const Mesh clean = joined({first_box, other});
        check_as_given(clean);
        check_inside(joined({first_box, reversed(other)}), clean);
        check_inside(joined({reversed(first_box), other}), clean);
    }
}

TEST_CASE("a block of boxes is solid, in whatever order its triangles come") {
    std::vector<Mesh> boxes(27);
    for (int i = 0; i < 27; ++i) {
        boxes[i] = unit_box({std::fmod(i, 3), std::fmod(std::floor(i / 3.0), 3), std::floor(i / 9.0)});
    }
    boxes[4] = reversed(boxes[4]);
    boxes[13] = reversed(boxes[13]);
    Mesh block = joined(boxes);
    check_inside(block, unit_box({0, 0, 0}, 3));
    std::ranges::shuffle(block.triangles, std::mt19937(4));
    check_inside(block, unit_box({0, 0, 0}, 3));
}

TEST_CASE("a cavity is outside, and what lies in it is inside again") {
    check_as_given(hollow);
    check_inside(reversed(hollow), hollow);
    check_inside(with_faces_of(hollow, hollow), hollow);
    check_inside(with_faces_of(hollow, reversed(hollow)), hollow);
    check_inside(joined({hollow, unit_box({0, 0, 0}, 2)}), hollow);
    check_inside(joined({hollow, reversed(unit_box({0.5, 0.5, 0.5}))}), hollow);
    const Mesh island = unit_box({0.7, 0.7, 0.7}, 0.6);
    check_inside(joined({hollow, reversed(island)}), joined({hollow, island}));
    check_inside(joined({hollow, reversed(unit_box({3, 0, 0}))}), joined({hollow, unit_box({3, 0, 0})}));
    check_as_given(joined({unit_box({0, 0, 0}, 2), unit_box({0.5, 0.5, 0.5})}));
    check_as_given(joined({with_holes(ball(10), 40), reversed(cube(0.4))}));
}

TEST_CASE("cavities that overlap are one hollow") {
    const Mesh block = unit_box({0, 0, 0}, 2);
    const Mesh hollowed = joined(
        {block, reversed(box({0.3, 0.3, 0.3}, {1.2, 1.7, 1.7})), reversed(box({0.8, 0.6, 0.6}, {1.7, 1.4, 1.4}))});
    // The same hollow, from parts that only touch.
    const Mesh clean = joined(
        {block, reversed(box({0.3, 0.3, 0.3}, {1.2, 1.7, 1.7})), reversed(box({1.2, 0.6, 0.6}, {1.7, 1.4, 1.4}))});
    check_inside(hollowed, clean);
    check_inside(reversed(hollowed), clean);
    // A body that reaches out of the block is still a solid.
    const Mesh peg = box({1.8, 0.5, 0.5}, {2.5, 1, 1});
    check_inside(joined({hollowed, reversed(peg)}), joined({clean, peg}));
}

TEST_CASE("duplicate and two-sided faces change no sign") {
    check_inside(with_faces_of(first_box, {{}, {first_box.triangles[4]}}), first_box);
    check_inside(with_faces_of(reversed({first_box.vertices, {first_box.triangles[4]}}), first_box), first_box);
    check_inside(with_faces_of(first_box, reversed(first_box)), first_box);
    check_inside(with_faces_of(reversed(first_box), with_other_diagonals(first_box)), first_box);
    Mesh shuffled = with_faces_of(ball(6), reversed(ball(6)));
    std::ranges::shuffle(shuffled.triangles, std::mt19937(4));
    check_inside(shuffled, ball(6));
    const Mesh holed = with_holes(ball(8), 30);
    check_inside(joined({holed, reversed(holed)}), holed);
}

TEST_CASE("a body that cuts itself has both of its lobes inside") {
    Mesh mesh = ball(10);
    SUBCASE("one lobe is inside out") {
        for (auto& [x, y, z] : mesh.vertices) {
            x *= z + 0.23;
        }
    }
    SUBCASE("it is wound round more than once") {
        for (Point& p : mesh.vertices) {
            p = {(1 + 0.5 * p[0]) * std::cos(4.2 * p[2]), (1 + 0.5 * p[0]) * std::sin(4.2 * p[2]), 0.5 * p[1]};
        }
    }
    check_as_given(mesh);
}

TEST_CASE("a body with holes, cracks or debris is still a solid") {
    const Mesh holed = with_holes(ball(10), 25);
    check_as_given(holed);
    check_inside(reversed(holed), holed);
    check_as_given(without_last(ball(10), 80));
    const Mesh moved = transformed(holed, {.translation = {0.8, 0.1, 0}});
    check_inside(joined({holed, reversed(moved)}), joined({holed, moved}));

    const Mesh speck{{{1.1, 0, 0}, {1.2, 0, 0}, {1.1, 0.1, 0}}, {{0, 1, 2}}};
    check_inside(joined({reversed(first_box), speck}), first_box);

    std::vector<Mesh> patches;
    for (const Triangle& t : first_box.triangles) {
        const Mesh patch{{first_box.vertices[t[0]], first_box.vertices[t[1]], first_box.vertices[t[2]]}, {{0, 1, 2}}};
        patches.push_back(transformed(patch, {.translation = {1e-5 * static_cast<double>(patches.size()), 0, 0}}));
    }
    const Mesh cracked = joined(patches);
    check_inside(reversed(cracked), cracked);
    const Mesh beside = transformed(cracked, {.translation = {2, 0, 0}});
    check_inside(joined({cracked, reversed(beside)}), joined({cracked, beside}));
    patches[3] = reversed(patches[3]);
    check_inside(joined(patches), cracked);
}

TEST_CASE("a sheet contains nothing, and keeps its sides beside a speck") {
    const Mesh bowl = without_last(ball(10), 180);
    const Mesh ground = joined({flat_sheet(3, 0, 0), unit_box({0.4, 0.4, 2}, 0.05)});
    const Mesh two_sided = with_faces_of(flat_sheet(3, 0, 0), reversed(flat_sheet(3, 0, 0)));
    // The spike has most of the area, and faces the other way.
    Mesh spiked = flat_sheet(8, 0, 0);
    spiked.vertices.push_back({0, -1e6, 0});
    spiked.triangles.push_back({0, 1, 81});
    const std::vector<Point> points{{0.3, 0.4, -0.1}, {0.4, 0.2, 0.5}};
    const std::pair<Mesh, std::array<bool, 2>> cases[] = {
        {reversed(bowl), {false, false}},
        {bowl, {true, true}},
        {ground, {true, false}},
        {two_sided, {true, false}},
        {spiked, {true, false}},
        {joined({flat_sheet(8, 0, 0), unit_box({3, 0, 0}, 5)}), {true, false}},
        {joined({flat_sheet(3, 0, 0), flat_sheet(4, 0, 1e-3)}), {true, false}}};
    for (const auto& [host, is_behind] : cases) {
        const DeviceMesh mesh(shared_context(), host);
        const BufferGPU<float> queries(shared_context(), recentred(points, mesh.origin()), {.element_size = 3});
        BufferGPU<SurfaceDistance> results(shared_context());
        Surface(mesh, {.is_signed = true}).distances(queries, results);
        CHECK((results.download()[0].distance < 0) == is_behind[0]);
        CHECK((results.download()[1].distance < 0) == is_behind[1]);
        BufferGPU<std::uint8_t> flags(shared_context());
        mesh.contains(queries, flags);
        CHECK(flags.download() == std::vector<std::uint8_t>{0, 0});
    }
}

TEST_CASE("many points, which share their rays, get the signs of few") {
    check_inside(joined({first_box, unit_box({0.5, 0.5, 0.5})}), joined({first_box, unit_box({0.5, 0.5, 0.5})}),
                 30'000);
    check_inside(without_last(first_box, 2), without_last(first_box, 2), 30'000);
}
