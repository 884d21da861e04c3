#pragma once

#include "mesh/analysis/shapes.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

#include <doctest/doctest.h>

#include <sstream>

namespace clbuf::test {

inline bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

/// Whether a pixel of a heat map lies below the title and left of the legend.
inline bool is_in_views(std::size_t pixel, std::size_t width) {
    return pixel / width >= 40 && pixel % width < 1040;
}

/// A folder of small mesh files.
struct MeshFiles {
    std::string path(const std::string& name) const { return (folder.path() / name).string(); }

    std::string save(const std::string& name, const mesh::Mesh& mesh) const {
        std::ostringstream text;
        text.precision(17);
        for (const auto [x, y, z] : mesh.vertices) {
            text << "v " << x << ' ' << y << ' ' << z << '\n';
        }
        for (const auto [a, b, c] : mesh.triangles) {
            text << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
        }
        return folder.write(name, text.str()).string();
    }

    TempFolder folder;
    std::string inner = save("inner.obj", shapes::cube(1));
    std::string outer = save("outer.obj", shapes::cube(3));
    std::string cloud = save("cloud.obj", {.vertices = {{0, 0, 4}, {0, 6, 0}}});
    std::string broken = folder.write("broken.obj", "v 0 0 0\nv 1 x 0\n").string();
};

} // namespace clbuf::test
