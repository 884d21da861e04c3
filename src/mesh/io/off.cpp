#include "formats.hpp"
#include "mesh_builder.hpp"
#include "scanner.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// Passes the optional keyword [ST][C][N]OFF, to which the first count may be glued.
void skip_off_keyword(Scanner& text) {
    text.more();
    const std::string_view word = Scanner(text).word();
    const std::size_t start = word.find_first_not_of("STCNstcn");
    if (start != std::string_view::npos && is_keyword(word.substr(start, 3), "off") && word != "nOFF") {
        text.skip(start + 3);
    } else if (word.find_first_not_of("0123456789") != std::string_view::npos) {
        text.fail_expecting("the keyword of a three-dimensional OFF file", word);
    }
    if (is_keyword(Scanner(text).word(), "binary")) {
        text.fail("binary OFF is not supported: save the file as text");
    }
}

} // namespace

Mesh parse_off(std::string_view bytes) {
    Scanner text(bytes);
    skip_off_keyword(text);
    text.more();
    const std::size_t vertex_count = text.count();
    const std::size_t face_count = text.count();
    text.skip_line();
    if (vertex_count > text.remaining() / 6 || face_count > text.remaining() / 2) {
        text.fail(fmt::format("the header declares {} vertices and {} faces, but only {} bytes follow: the file is "
                              "truncated",
                              vertex_count, face_count, text.remaining()));
    }

    MeshBuilder mesh;
    mesh.vertices().resize(vertex_count);
    for (Point& vertex : mesh.vertices()) {
        text.more();
        vertex = text.point();
        text.skip_line();
    }
    std::vector<std::uint32_t> corners;
    for (std::size_t face = 0; face < face_count; ++face) {
        text.more();
        corners.clear();
        for (std::size_t left = text.count(); left > 0; --left) {
            corners.push_back(checked_index(text.integer(), vertex_count, text));
        }
        mesh.add_face(corners);
        text.skip_line();
    }
    text.expect_no_more_data();
    return std::move(mesh).finish();
}

} // namespace clbuf::mesh::detail
