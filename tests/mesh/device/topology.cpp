#include "../analysis/shapes.hpp"
#include "../io/samples.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/topology.hpp>

#include <cmath>
#include <map>
#include <set>

using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;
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

/// The edges, told apart by their ends' positions, that have only one distinct face.
std::size_t count_open_edges(const Mesh& mesh) {
    std::map<std::pair<Point, Point>, std::set<Point>> apexes;
    for (const Triangle& t : mesh.triangles) {
        for (std::size_t k = 0; k < 3; ++k) {
            const Point &a = mesh.vertices[t[k]], &b = mesh.vertices[t[(k + 1) % 3]],
                        &c = mesh.vertices[t[(k + 2) % 3]];
            if (a != b && b != c && c != a) {
                apexes[std::minmax(a, b)].insert(c);
            }
        }
    }
    return std::ranges::count_if(apexes, [](const auto& edge) { return edge.second.size() == 1; });
}

} // namespace

TEST_CASE("each side of a closed mesh faces the same edge in reverse [small]") {
    const Topology closed = topology(shared_context(), expected);
    CHECK(closed.boundary_edges == 0);
    for (std::uint32_t side = 0; side < 12; ++side) {
        const std::uint32_t other = closed.across[side];
        CHECK(closed.across[other] == side);
        CHECK(closed.triangles[side / 3][side % 3] == closed.triangles[other / 3][(other + 1) % 3]);
    }
}

TEST_CASE("a hole's edges and vertices are the boundary, and collapsed triangles do not close it [small]") {
    Mesh mesh = expected;
    mesh.triangles.back() = {1, 3, 3};
    const Topology holed = topology(shared_context(), mesh);
    CHECK(holed.boundary_edges == 3);
    CHECK(holed.on_boundary == std::vector<std::uint8_t>{0, 1, 1, 1});
    CHECK(holed.across[7] == Topology::open);
    CHECK(holed.across[9] == 7);
}

TEST_CASE("an edge with three triangles is not open") {
    Mesh mesh = expected;
    mesh.vertices.push_back({-1, -1, 1});
    mesh.triangles.push_back({0, 1, 4});
    CHECK(topology(shared_context(), mesh).boundary_edges == 2);
}

TEST_CASE("seams close within a tolerance that follows the mesh's size [small]") {
    for (const double scale : {1e-9, 1.0, 1e9}) {
        CHECK(topology(shared_context(), loose_triangles(scale, 1e-7)).boundary_edges == 0);
        CHECK(topology(shared_context(), loose_triangles(scale, 1e-3)).boundary_edges == 12);
    }
    CHECK(topology(shared_context(), loose_triangles(1, 1e-7), 0).boundary_edges == 12);
    CHECK(topology(shared_context(), loose_triangles(1, 0), 0).boundary_edges == 0);
    CHECK(welded(shared_context(), loose_triangles(1, 1e-3), 1e-2).triangles == expected.triangles);
    CHECK(welded(shared_context(), loose_triangles(1, 0)).vertices == expected.vertices);
}

TEST_CASE("a far-away part does not make the tolerance swallow real edges") {
    Mesh mesh = loose_triangles(1, 0);
    mesh.vertices.insert(mesh.vertices.end(), {{1e8, 0, 0}, {1e8, 1, 0}, {1e8, 0, 1}});
    mesh.triangles.push_back({12, 13, 14});
    CHECK(welded(shared_context(), mesh).vertices.size() == 7);
}

TEST_CASE("stray and inside-out triangles are turned, but a sheet keeps its side") {
    const auto with_turned = [](Mesh mesh, std::size_t count) {
        for (std::size_t t = 0; t < count; ++t) {
            std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
        }
        return mesh;
    };
    const Mesh outward = with_turned(expected, 4);
    for (std::size_t count = 0; count <= 4; ++count) {
        const Mesh mesh = with_turned(outward, count);
        CHECK(is_oriented(shared_context(), mesh) == (count == 0));
        CHECK(oriented(shared_context(), mesh).triangles == outward.triangles);
    }
    const Mesh open = reversed(hills(3));
    CHECK(oriented(shared_context(), with_turned(open, 1)).triangles == open.triangles);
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
    check_throws<clbuf::ArgumentError>([] { validate({{{0, 0, 0}, {0, NAN, 0}}, {}}); }, {"vertex 1", "NaN"});
    check_throws<clbuf::ArgumentError>([] { topology(shared_context(), expected, -1); }, {"tolerance -1"});
}

TEST_CASE("duplicate and two-sided faces hide no boundary, and add no area") {
    const Mesh patch = sheet(6, 0, [](double x, double y) { return 0.3 * x * y; });
    const Mesh flat = flat_sheet(6, 0, 0);
    Mesh heap = patch;
    for (int copy = 0; copy < 40; ++copy) {
        heap = with_faces_of(heap, copy % 3 == 0 ? reversed(patch) : patch);
    }
    const std::pair<Mesh, Mesh> cases[] = {{patch, with_faces_of(patch, patch)},
                                           {patch, with_faces_of(patch, reversed(patch))},
                                           {patch, joined({patch, reversed(patch)})},
                                           {patch, heap},
                                           {patch, with_faces_of(patch, reversed(with_other_diagonals(patch)))},
                                           {flat, with_faces_of(flat, reversed(with_other_diagonals(flat)))}};
    for (const auto& [plain, doubled] : cases) {
        const DeviceMesh mesh(shared_context(), doubled);
        CHECK(mesh.neighbours().boundary_edges == 24);
        CHECK(std::ranges::count(mesh.neighbours().on_boundary.download(), 1) == 24);
        CHECK(mesh.area() == doctest::Approx(area(plain)));
    }
}

TEST_CASE("a lone two-sided triangle is open [small]") {
    const DeviceMesh mesh(shared_context(), {expected.vertices, {{0, 1, 2}, {2, 1, 0}}});
    CHECK(mesh.neighbours().boundary_edges == 3);
    CHECK(mesh.neighbours().originals.download() == std::vector<std::uint32_t>{0, 0});
}

TEST_CASE("a lone quad whose two sides are cut differently is open") {
    const Mesh quad = flat_sheet(1, 0, 0);
    const DeviceMesh mesh(shared_context(), with_faces_of(quad, reversed(with_other_diagonals(quad))));
    CHECK(mesh.neighbours().boundary_edges == 4);
    CHECK(mesh.area() == 1);
}

TEST_CASE("a hub or a spine with very many triangles is linked right") {
    constexpr std::uint32_t count = 20'000;
    Mesh fan{.vertices = {{0, 0, 0}, {0, 0, 1}}};
    Mesh book = fan;
    for (std::uint32_t i = 0; i < count; ++i) {
        fan.vertices.push_back({std::cos(i * 3e-4), std::sin(i * 3e-4), 0});
        fan.triangles.push_back({0, 2 + i, 2 + (i + 1) % count});
        if (i % 10 == 0) {
            book.triangles.push_back({0, 1, 2 + i});
        }
    }
    book.vertices = fan.vertices;
    CHECK(topology(shared_context(), fan).boundary_edges == count);
    CHECK(topology(shared_context(), book).boundary_edges == 2 * book.triangles.size());
}

TEST_CASE("the boundaries of real files agree with a count on the host" *
          doctest::skip(clbuf::test::meshes().empty())) {
    for (const std::string name : {"spot.obj", "featuretype.stl", "average_face.obj", "demosthenes_lowres.obj"}) {
        CAPTURE(name);
        Mesh mesh = read_mesh(clbuf::test::meshes() / name);
        mesh.triangles.resize(mesh.triangles.size() * 3 / 4);
        CHECK(topology(shared_context(), mesh, 0).boundary_edges == count_open_edges(mesh));
    }
}

TEST_CASE("topology needs no context of the caller's") {
    CHECK(topology(flat_sheet(2, 0, 0)).boundary_edges == 8);
    CHECK(oriented(reversed(cube())).triangles == cube().triangles);
}
