#include "samples.hpp"
#include "support/errors.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/crop.hpp>

#include <limits>

using namespace clbuf::mesh;
using clbuf::test::tetrahedron::expected;

TEST_CASE("a crop keeps the whole triangles or the points within its box") {
    constexpr double far_off = std::numeric_limits<double>::infinity();
    const Bounds box{{-far_off, 0, -1}, {far_off, 1, 0}};
    const Mesh part = cropped(expected, box);
    CHECK(part.vertices == std::vector<Point>{{0, 0, 0}, {2.5, 0, 0}, {0, 0, -0.25}});
    CHECK(part.triangles == std::vector<Triangle>{{0, 1, 2}});
    CHECK(cropped({{{far_off, 0, 0}, {5, 1, 0}, {0, 2, 0}}}, box).vertices == std::vector<Point>{{5, 1, 0}});
    // Corners that lose their triangles do not turn into a cloud.
    CHECK(cropped(expected, {{0, 0, -1}, {1, 1, 1}}).vertices.empty());
    clbuf::test::check_throws<clbuf::ArgumentError>(
        [] {
            cropped(expected, {{0, 2, 0}, {1, 1, 1}});
        },
        {"from 2 to 1 in y"});
}
