#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <algorithm>
#include <bit>
#include <string>

/// One tetrahedron in every format.
namespace clbuf::test::tetrahedron {

inline const mesh::Mesh expected{{{0, 0, 0}, {0, 1.5, 0}, {2.5, 0, 0}, {0, 0, -0.25}},
                                 {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}}};

inline const std::string obj = "v 0 0 0\nv 0 1.5 0\nv 2.5 0 0\nv 0 0 -0.25\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n";

inline const std::string rows = "0 0 0\n0 1.5 0\n2.5 0 0\n0 0 -0.25\n3 0 1 2\n3 0 2 3\n3 0 3 1\n3 1 3 2\n";

inline const std::string off = "OFF\n4 4 6\n" + rows;

inline std::string ply_header(const std::string& encoding) {
    return "ply\nformat " + encoding +
           " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
           "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
}

inline const std::string ply = ply_header("ascii") + rows;

inline const std::string stl = [] {
    const std::string corners[] = {"0 0 0", "0 1.5 0", "2.5 0 0", "0 0 -0.25"};
    std::string text = "solid part\n";
    for (const mesh::Triangle& triangle : expected.triangles) {
        text += "facet normal 0 0 0\nouter loop\n";
        for (const std::uint32_t vertex : triangle) {
            text += "vertex " + corners[vertex] + "\n";
        }
        text += "endloop\nendfacet\n";
    }
    return text + "endsolid part\n";
}();

template <class T>
std::string bytes_of(T value, std::endian order = std::endian::little) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) {
        std::reverse(bytes.begin(), bytes.end());
    }
    return {bytes.begin(), bytes.end()};
}

inline std::string floats_of(const mesh::Point& point, std::endian order = std::endian::little) {
    std::string bytes;
    for (const double coordinate : point) {
        bytes += bytes_of(static_cast<float>(coordinate), order);
    }
    return bytes;
}

inline std::string binary_ply(std::endian order) {
    std::string bytes = ply_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
    for (const mesh::Point& vertex : expected.vertices) {
        bytes += floats_of(vertex, order);
    }
    for (const auto [a, b, c] : expected.triangles) {
        bytes += '\3' + bytes_of(a, order) + bytes_of(b, order) + bytes_of(c, order);
    }
    return bytes;
}

inline std::string binary_stl(std::string title) {
    title.resize(80, ' ');
    std::string bytes = title + bytes_of(std::uint32_t{4});
    for (const auto [a, b, c] : expected.triangles) {
        bytes += floats_of({}) + floats_of(expected.vertices[a]) + floats_of(expected.vertices[b]) +
                 floats_of(expected.vertices[c]) + std::string(2, '\0');
    }
    return bytes;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace clbuf::test::tetrahedron
