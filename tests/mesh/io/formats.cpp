#include "samples.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

#include <doctest/doctest.h>

#include <cctype>
#include <cmath>
#include <map>

using namespace clbuf::mesh;
using namespace clbuf::test::tetrahedron;

namespace {

void check_is_tetrahedron(const std::string& bytes, const std::string& name) {
    CAPTURE(name);
    CAPTURE(bytes);
    const Mesh mesh = parse_mesh(bytes, name);
    CHECK(mesh.vertices == expected.vertices);
    CHECK(mesh.triangles == expected.triangles);
}

} // namespace

TEST_CASE("an OBJ's loose edges are passed over") {
    check_is_tetrahedron(obj + "f 1 2\nl 2 3\n", "a.obj");
}

TEST_CASE("an STL's corners are joined however far apart they come, and however many there are") {
    constexpr std::uint32_t count = 3000;
    std::string text = "solid\n";
    std::vector<Triangle> triangles;
    for (std::uint32_t facet = 0; facet < 2 * count; ++facet) {
        const std::uint32_t x = facet % count;
        text += "facet outer loop\n";
        for (const char* rest : {" 0 0\n", " 0 1\n", " 0 10\n"}) {
            text += "vertex " + std::to_string(x) + rest;
        }
        text += "endloop\n";
        triangles.push_back({3 * x, 3 * x + 1, 3 * x + 2});
    }
    const Mesh mesh = parse_mesh(text + "endsolid\n", "a.stl");
    CHECK(mesh.triangles == triangles);
    CHECK(mesh.vertices.back() == Point{count - 1, 0, 10});
}

TEST_CASE("every text format reads the same however it was saved") {
    const std::map<std::string, std::string> files{{"a.obj", obj}, {"a.ply", ply}, {"a.stl", stl}, {"a.off", off}};
    const std::pair<std::string, std::string> changes[] = {{"\n", "\n"},
                                                           {"\n", "\r\n"},
                                                           {"\n", "\r"},
                                                           {"\n", "\r\r\n"},
                                                           {"\n", " \t\n  "},
                                                           {"\n", "\n\n"},
                                                           {" ", "\t"},
                                                           {" ", "   "},
                                                           {"\n", " # caf\xe9\n"},
                                                           {"\n", "\n# C:\\scans\\\n"},
                                                           {" 1.5", " \\\n1.5"},
                                                           {" 1.5", "\\ \r\n1.5"},
                                                           {"1.5", "+1.5"},
                                                           {"1.5", "15E-001"},
                                                           {"1.5", "0.15D+01"},
                                                           {"-0.25", "-.25"},
                                                           {".", ","}};
    for (const auto& [name, text] : files) {
        for (const auto& [from, to] : changes) {
            check_is_tetrahedron(replaced(text, from, to), name);
        }
        check_is_tetrahedron(text.substr(0, text.size() - 1), name);
        check_is_tetrahedron("\n\n" + text + "\x1a", name);
        check_is_tetrahedron("\xef\xbb\xbf" + text, name);

        std::string capitals;
        std::string utf16 = "\xff\xfe";
        for (const char c : text) {
            capitals += static_cast<char>(std::toupper(c));
            utf16 += {c, '\0'};
        }
        check_is_tetrahedron(capitals, name);
        check_is_tetrahedron(utf16, name);
    }
}

TEST_CASE("a file is read by its extension, in any letter case") {
    const clbuf::test::TempFolder folder;
    CHECK(read_mesh(folder.write("Part 1.v2.STL", stl)).triangles == expected.triangles);
}

TEST_CASE("OBJ: attributes, relative indices and faces before their vertices") {
    check_is_tetrahedron("mtllib a b.mtl\nv 0 0 0 1\nv 0 1.5 0 0.1 0.2 0.3\nvt 0 0\nvn 0 0 1\nv 2.5 0 0\ng a\\\n"
                         "f -3/1 -2/1 -1/1\nusemtl\nf 1//1 3//1 4//1\nl 1 2 \\\n 3\nv 0 0 -0.25\ns off\n"
                         "f 1/1/1 -1/1/1 +2/1/1\nf 2 4 3",
                         "a.obj");
}

TEST_CASE("coordinates keep double precision") {
    CHECK(parse_mesh("v 5385885.194110 1e-300 0.1", "a.obj").vertices[0] == Point{5385885.194110, 1e-300, 0.1});
}

TEST_CASE("a file without faces is a point cloud") {
    const Mesh cloud = parse_mesh("OFF 2 0 0\n1 2 3\n4 5 6\n", "a.off");
    CHECK(cloud.triangles.empty());
    CHECK(used_vertices(cloud) == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("OFF: keywords and colours") {
    for (const std::string header : {"OFF4 4 6\n", "# by hand\nSTCNOFF\n\n4 4\n", "4 4 6\n"}) {
        check_is_tetrahedron(header + replaced(rows, "\n", " 0.5 0.5 1\n"), "a.off");
    }
}

TEST_CASE("PLY: both byte orders and every header line end") {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        for (const std::string line_end : {"\n", "\r\n", "\r"}) {
            check_is_tetrahedron(replaced(binary_ply(order), "\n", line_end), "a.ply");
        }
    }
    for (const std::string line_end : {"\n", "\r\n", "\r"}) {
        const std::string header = "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uchar x\n"
                                   "property short y\nproperty double z\nend_header\n";
        const std::string data = "\n" + bytes_of(std::int16_t{-2}) + bytes_of(0.1);
        CHECK(parse_mesh(replaced(header, "\n", line_end) + data, "a.ply").vertices[0] == Point{10, -2, 0.1});
    }
}

TEST_CASE("PLY: other elements and properties, in any order") {
    check_is_tetrahedron("ply\nformat ascii 1.0\nMade by hand\nelement nothing 99999999999\nelement face 4\n"
                         "property list uint8 float32 texcoord\nproperty list uint8 int32 vertex_index\n"
                         "property uchar red\nelement camera 1\nproperty float x\nelement vertex 4\n"
                         "property float z\nproperty float nx\nproperty float x\nproperty float y\nend_header\n"
                         "0 3 0 1 2 9\n2 .5 .5 3 0 2 3 9\n0 3 0 3 1 9\n0 3\n1 3 2 9\n7\n"
                         "0 nan 0 0\n0 1 0 1.5\n0 1 2.5 0\n-0.25 1 0 0\n",
                         "a.ply");
}

TEST_CASE("PLY: strips keep their winding across turns and restarts") {
    const std::string header = replaced(replaced(ply_header("ascii"), "face 4", "tristrips 1"), "uchar", "int");
    const Mesh mesh = parse_mesh(header + "0 0 0\n1 0 0\n0 1 0\n1 1 0\n9 0 1 2 3 -1 0 0 2 1\n", "a.ply");
    CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {2, 1, 3}, {2, 0, 1}});
}

TEST_CASE("STL: a binary file may have any title, and padding") {
    for (const std::string title : {"made by hand", "solid part\nfacet normal", "\xff\xfe"}) {
        check_is_tetrahedron(binary_stl(title), "a.stl");
    }
    check_is_tetrahedron(binary_stl("solid") + std::string(100, '\0'), "a.stl");
}

TEST_CASE("STL: corners that differ by rounding noise are one vertex") {
    std::string noisy = stl;
    noisy.replace(noisy.rfind("2.5 0 0"), 7, "2.5 -0 3e-16");
    check_is_tetrahedron(noisy, "a.stl");
}

TEST_CASE("STL: broken normals, split keywords and several solids") {
    check_is_tetrahedron(replaced(stl, "normal 0 0 0", "normal -1.#IND nan 0"), "a.stl");
    check_is_tetrahedron(replaced(stl, "end", "end "), "a.stl");
    CHECK(parse_mesh(stl + stl, "a.stl").triangles.size() == 8);
}

TEST_CASE("STL: a far stray does not widen the cracks that are closed") {
    std::string text = "solid\n";
    for (int x = 0; x < 300; ++x) {
        text += replaced("facet\nvertex X 0 0\nvertex X 0 1\nvertex X 1 0\nendloop\n", "X",
                         x == 0 ? "1e15" : std::to_string(x));
    }
    CHECK(parse_mesh(text + "endsolid\n", "a.stl").vertices.size() == 900);
}

TEST_CASE("STL: a count that was never filled in") {
    const std::string bytes = binary_stl("solid").replace(80, 1, 1, '\0');
    check_is_tetrahedron(bytes, "a.stl");
    check_is_tetrahedron(bytes + "\r\n", "a.stl");
}

TEST_CASE("STL: a facet's last two bytes are a colour, or count attributes that follow") {
    const auto with_attributes = [](std::initializer_list<std::uint16_t> counts, bool are_real) {
        const std::string plain = binary_stl("");
        std::string bytes = plain.substr(0, 84);
        std::size_t facet = 0;
        for (const std::uint16_t count : counts) {
            bytes += plain.substr(84 + 50 * facet++, 48) + bytes_of(count) + std::string(are_real ? count : 0, 'a');
        }
        return bytes;
    };
    check_is_tetrahedron(with_attributes({4, 4, 4, 4}, true), "a.stl");
    check_is_tetrahedron(with_attributes({0, 300, 1, 0}, true), "a.stl");
    check_is_tetrahedron(with_attributes({0, 0, 0, 99}, true), "a.stl");
    check_is_tetrahedron(with_attributes({4, 4, 4, 4}, false), "a.stl");
    check_is_tetrahedron(with_attributes({0x801f, 0x801f, 0x7c00, 0}, false) + "\n", "a.stl");
    clbuf::test::check_throws<clbuf::ArgumentError>(
        [&] {
            parse_mesh(with_attributes({4, 4, 4, 4}, true) + "\n", "a.stl");
        },
        {"a.stl", "attributes"});
}

TEST_CASE("PLY: rows may go on past their properties") {
    check_is_tetrahedron(ply_header("ascii") + replaced(rows, "\n", " 0.5 9 1\n"), "a.ply");
}

TEST_CASE("PLY: 16-bit floats, as coordinates and as other properties") {
    const std::string header = "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float16 x\n"
                               "property float16 stamp\nproperty half y\nproperty half z\nend_header\n";
    const Mesh mesh = parse_mesh(
        header + bytes_of(std::array<std::uint16_t, 8>{0xc100, 0x7e00, 1, 0x7bff, 0, 0, 0x7c00, 0}), "a.ply");
    CHECK(mesh.vertices[0] == Point{-2.5, 0x1p-24, 65504});
    CHECK(std::isnan(mesh.vertices[1][0]));
}
