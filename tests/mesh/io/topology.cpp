#include "samples.hpp"
#include "support/errors.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/topology.hpp>

#include <cmath>

using namespace clbuf::mesh;
using clbuf::test::tetrahedron::expected;

namespace {

/// The tetrahedron with its own corners for each triangle, each moved a little.
Mesh loose_triangles(double scale, double gap) {
    Mesh mesh;
    for (const Triangle& triangle : expected.triangles) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.triangles.push_back({first, first + 1, first + 2});
        const double shift = gap * (first / 9.0 - 0.5);
        for (const std::uint32_t vertex : triangle) {
            const auto [x, y, z] = expected.vertices[vertex];
            mesh.vertices.push_back({scale * (x + shift), scale * (y - shift), scale * (z + shift)});
        }
    }
    return mesh;
}

} // namespace

TEST_CASE("each side of a closed mesh faces the same edge in reverse") {
    const Topology closed = topology(expected);
    CHECK(closed.boundary_edges == 0);
    for (std::uint32_t side = 0; side < 12; ++side) {
        const std::uint32_t other = closed.across[side];
        CHECK(closed.across[other] == side);
        CHECK(closed.triangles[side / 3][side % 3] == closed.triangles[other / 3][(other + 1) % 3]);
    }
}

TEST_CASE("a hole's edges and vertices are the boundary, and collapsed triangles do not close it") {
    Mesh mesh = expected;
    mesh.triangles.back() = {1, 3, 3};
    const Topology holed = topology(mesh);
    CHECK(holed.boundary_edges == 3);
    CHECK(holed.on_boundary == std::vector<std::uint8_t>{0, 1, 1, 1});
    CHECK(holed.across[7] == Topology::open);
    CHECK(holed.across[9] == 7);
    CHECK(boundary_topology(mesh).on_boundary == holed.on_boundary);
    CHECK(boundary_topology(mesh).across[7] == Topology::open);
}

TEST_CASE("an edge with three triangles is not open") {
    Mesh mesh = expected;
    mesh.vertices.push_back({-1, -1, 1});
    mesh.triangles.push_back({0, 1, 4});
    CHECK(topology(mesh).boundary_edges == 2);
    CHECK(boundary_topology(mesh).boundary_edges == 2);
}

TEST_CASE("seams close within a tolerance that follows the mesh's size") {
    for (const double scale : {1e-9, 1.0, 1e9}) {
        CHECK(topology(loose_triangles(scale, 1e-7)).boundary_edges == 0);
        CHECK(boundary_topology(loose_triangles(scale, 1e-7)).boundary_edges == 0);
        CHECK(topology(loose_triangles(scale, 1e-3)).boundary_edges == 12);
    }
    CHECK(topology(loose_triangles(1, 1e-7), 0).boundary_edges == 12);
    CHECK(topology(loose_triangles(1, 0), 0).boundary_edges == 0);
    CHECK(welded(loose_triangles(1, 1e-3), 1e-2).triangles == expected.triangles);
    CHECK(welded(loose_triangles(1, 0)).vertices == expected.vertices);
}

TEST_CASE("a far-away part does not make the tolerance swallow real edges") {
    Mesh mesh = loose_triangles(1, 0);
    mesh.vertices.insert(mesh.vertices.end(), {{1e8, 0, 0}, {1e8, 1, 0}, {1e8, 0, 1}});
    mesh.triangles.push_back({12, 13, 14});
    CHECK(welded(mesh).vertices.size() == 7);
}

TEST_CASE("stray and inside-out triangles are turned, but an open mesh keeps its side") {
    const auto with_turned = [](Mesh mesh, std::size_t count) {
        for (std::size_t t = 0; t < count; ++t) {
            std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
        }
        return mesh;
    };
    const Mesh outward = with_turned(expected, 4);
    for (std::size_t count = 0; count <= 4; ++count) {
        const Mesh mesh = with_turned(outward, count);
        CHECK(is_oriented(mesh, topology(mesh)) == (count == 0));
        CHECK(oriented(mesh).triangles == outward.triangles);
    }
    Mesh open = expected;
    open.triangles.erase(open.triangles.begin() + 1);
    CHECK(oriented(with_turned(open, 1)).triangles == open.triangles);
}

TEST_CASE("unused vertices count for nothing") {
    Mesh mesh = expected;
    mesh.vertices.push_back({100, 100, 100});
    CHECK(used_vertices(mesh) == std::vector<std::uint32_t>{0, 1, 2, 3});
    CHECK(bounds(mesh).centre() == Point{1.25, 0.75, -0.125});
}

TEST_CASE("recentring keeps detail that a float could not hold") {
    const Point far{5385885.125, 0, 0};
    CHECK(recentred({&far, 1}, {5385885, 1, 0})[0] == std::array{0.125F, -1.0F, 0.0F});
}

TEST_CASE("a broken mesh is refused") {
    using clbuf::test::check_throws;
    check_throws<clbuf::ArgumentError>([] { area({expected.vertices, {{0, 1, 4}}}); }, {"triangle 0", "vertex 4"});
    check_throws<clbuf::ArgumentError>([] { topology({{{0, 0, 0}, {0, NAN, 0}}, {}}); }, {"vertex 1", "NaN"});
    check_throws<clbuf::ArgumentError>([] { topology(expected, -1); }, {"tolerance -1"});
}
