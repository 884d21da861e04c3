#include "scans.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/symmetry.hpp>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

const Transform any_pose = motion(117, {3, -1, 2}, {5e5, -40, 7}, 250);

Symmetry symmetry_in_any_pose(const Mesh& mesh, const SymmetryOptions& options = {}) {
    return symmetry(DeviceMesh(shared_context(), transformed(mesh, any_pose)), options);
}

/// Checks that the plane is the mask's own, to 0.1 degree and to a thousandth of its width.
void check_mask_plane(const Symmetry& found) {
    CHECK(to_string(found.outcome) == "one_plane");
    const auto height = [&](const Point& p) {
        const Point placed = any_pose(p);
        const auto [x, y, z] = found.best.normal;
        return (x * placed[0] + y * placed[1] + z * placed[2] - found.best.offset) / any_pose.scale;
    };
    const double middle = height({0.5, 0.5, 0.25});
    CHECK(std::abs(middle) < 1e-3);
    const double tilt = std::hypot(height({0.5, 1.5, 0.25}) - middle, height({0.5, 0.5, 1.25}) - middle);
    CHECK(tilt * 180 / std::numbers::pi < 0.1);
}

} // namespace

TEST_CASE("the mirror plane is found from any pose, on noisy and partly missing scans and on clouds") {
    const Mesh mask = sheet(70, 0, mask_height);
    check_mask_plane(symmetry_in_any_pose(mask));
    check_mask_plane(symmetry_in_any_pose({.vertices = dirty(mask, 0.001, 0, 1).vertices}));
    const Symmetry partial =
        symmetry_in_any_pose(dirty(cut(mask, [](Point p) { return p[0] + 0.3 * p[1] > 0.9; }), 0.001, 40, 2));
    check_mask_plane(partial);
    CHECK(partial.best.overlap == doctest::Approx(0.68).epsilon(0.1).scale(0));
}

TEST_CASE("a swelling does not turn the plane, and is positive on its own side") {
    const Symmetry found = symmetry_in_any_pose(
        sheet(60, 0, [](double x, double y) { return mask_height(x, y) + 0.03 * bump(x, y, 0.2, 0.3, 0.08); }));
    check_mask_plane(found);
    const std::vector<float>& asymmetry = found.asymmetry.distances;
    // The mask slopes there, so the distance is less than the height.
    CHECK(asymmetry[61 * 18 + 12] == doctest::Approx(0.027 * any_pose.scale).epsilon(0.1).scale(0));
    CHECK(asymmetry[61 * 18 + 48] < -0.02 * any_pose.scale);
    CHECK(std::abs(asymmetry[61 * 50 + 20]) < 1e-3 * any_pose.scale);
}

TEST_CASE("shapes with no mirror plane, and with several, are reported as that") {
    CHECK(to_string(symmetry_in_any_pose(hills(50)).outcome) == "no_plane");
    // A half turn takes this onto itself, but no mirror does.
    const Mesh screw = joined(
        {box({-1, -.2, -.2}, {1, .2, .2}), box({.6, .3, -.2}, {1, 1.5, .2}), box({-1, -.2, .3}, {-.6, .2, 1.5})});
    CHECK(to_string(symmetry_in_any_pose(screw).outcome) == "no_plane");
    CHECK(to_string(symmetry_in_any_pose(ball(24)).outcome) == "several_planes");
    CHECK(to_string(symmetry_in_any_pose(box({0, 0, 0}, {1, 2, 0.01})).outcome) == "several_planes");
    const Symmetry brick = symmetry_in_any_pose(box({0, 0, 0}, {1, 2, 3}));
    CHECK(to_string(brick.outcome) == "several_planes");
    CHECK(brick.others.size() == 2);
}

TEST_CASE("the tolerance says what counts as symmetric") {
    const Mesh rough = dirty(sheet(50, 0, mask_height), 0.003, 0, 3);
    CHECK(to_string(symmetry_in_any_pose(rough).outcome) == "one_plane");
    CHECK(to_string(symmetry_in_any_pose(rough, {.tolerance = 0.0005 * any_pose.scale}).outcome) == "no_plane");
    test::check_throws<ArgumentError>([&] { symmetry_in_any_pose(rough, {.tolerance = 0}); }, {"positive"});
    test::check_throws<ArgumentError>([] { symmetry_in_any_pose({.vertices = cube().vertices}); }, {"64 distinct"});
}

TEST_CASE("a smooth or flat sheet has a plane only if its outline mirrors too") {
    const auto swellings = [](double x, double y) {
        return 0.05 * bump(x, y, 0.3, 0.4, 0.25) - 0.04 * bump(x, y, 0.9, 0.8, 0.25) + 0.03 * bump(x, y, 0.7, 0.1, 0.2);
    };
    CHECK(to_string(symmetry_in_any_pose(sheet(30, 0, swellings)).outcome) == "no_plane");
    CHECK(to_string(symmetry_in_any_pose({{{0, 0, 0}, {5, 0, 0}, {1, 1.5, 0}}, {{0, 1, 2}}}).outcome) == "no_plane");
    const auto is_beside_stem = [](const Point& p) { return p[1] < 0.69 && (p[0] < 0.39 || p[0] > 0.59); };
    check_mask_plane(symmetry_in_any_pose(cut(flat_sheet(10, 0, 0.25), is_beside_stem)));
}

TEST_CASE("spikes do not hide the plane, although they hold most of the area") {
    Mesh mask = sheet(70, 0, mask_height);
    const Mesh shaken = dirty(mask, 0.4, 0, 4);
    for (std::size_t vertex = 0; vertex < mask.vertices.size(); vertex += 50) {
        mask.vertices[vertex] = shaken.vertices[vertex];
    }
    REQUIRE(area(mask) > 2 * area(sheet(70, 0, mask_height)));
    check_mask_plane(symmetry_in_any_pose(mask));
}
