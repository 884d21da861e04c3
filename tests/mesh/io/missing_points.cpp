#include "samples.hpp"
#include "support/errors.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

#include <cmath>
#include <limits>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;

namespace {

/// Checks for the tetrahedron without its third vertex.
void check_lacks_a_point(const std::string& bytes, const std::string& name) {
    CAPTURE(bytes);
    const Mesh mesh = parse_mesh(bytes, name);
    REQUIRE(mesh.vertices.size() == 4);
    CHECK(std::ranges::all_of(mesh.vertices[2], [](double value) { return std::isnan(value); }));
    CHECK(mesh.vertices[3] == expected.vertices[3]);
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 3, 1}});
}

} // namespace

TEST_CASE("a point that is not finite keeps its place and loses its faces, however it is spelled") {
    for (const std::string spelling :
         {"nan", "NaN", "-nan(ind)", "inf", "+Inf", "-Infinity", "-1.#IND", "1.#QNAN0", "1.#INF00e+000"}) {
        check_lacks_a_point(replaced(obj, "2.5", spelling), "a.obj");
        check_lacks_a_point(replaced(off, "2.5", spelling), "a.off");
        check_lacks_a_point(replaced(ply, "2.5", spelling), "a.ply");
        check_lacks_a_point(replaced(stl, "2.5", spelling), "a.stl");
    }
    for (const float value : {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
        check_lacks_a_point(replaced(binary_stl(""), bytes_of(2.5F), bytes_of(value)), "a.stl");
        check_lacks_a_point(replaced(binary_ply(std::endian::little), bytes_of(2.5F), bytes_of(value)), "a.ply");
    }
}

TEST_CASE("a polygon at a missing point goes whole, and the others are still cut properly") {
    const Mesh mesh =
        parse_mesh("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nv 0 nan 0\nf 1 2 3 4 5\nf 1 2 3 4\nf 5 1 2\n", "a.obj");
    CHECK(mesh.triangles.size() == 2);
    CHECK(area(mesh) == 6);
}

TEST_CASE("a file with nothing left to measure is refused") {
    using clbuf::test::check_throws;
    check_throws<clbuf::ArgumentError>([] { parse_mesh("v nan 0 0\nv 0 inf 0\n", "a.obj"); }, {"a.obj", "every point"});
    check_throws<clbuf::ArgumentError>([] { parse_mesh("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "a.obj"); },
                                       {"a.obj", "every face"});
    CHECK(parse_mesh("v nan 0 0\nv 1 2 3\n", "a.obj").vertices[1] == Point{1, 2, 3});
}
