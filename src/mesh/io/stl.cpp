#include "../geometry/index_table.hpp"
#include "../geometry/primitives.hpp"
#include "formats.hpp"
#include "mesh_builder.hpp"
#include "scanner.hpp"

#include <clbuf/mesh/topology.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t stl_facet_size = 50;

/// Builds a mesh from faces that each repeat their corners' positions.
class SoupBuilder {
public:
    explicit SoupBuilder(std::size_t expected_faces) : table_(expected_faces) {
        mesh_.triangles().reserve(expected_faces);
    }

    void add_corner(const Point& position) {
        // Adding zero turns -0 into 0.
        const auto key = std::bit_cast<IndexTable::Key>(Point{position[0] + 0.0, position[1] + 0.0, position[2] + 0.0});
        auto& vertices = mesh_.vertices();
        std::uint32_t vertex = table_.find(key, [&](std::uint32_t other) { return vertices[other] == position; });
        if (vertex == IndexTable::none) {
            vertex = static_cast<std::uint32_t>(vertices.size());
            vertices.push_back(position);
            table_.add(key);
        }
        corners_.push_back(vertex);
    }

    void end_face() {
        mesh_.add_face(corners_);
        corners_.clear();
    }

    Mesh finish() && {
        // CAD programs compute a corner once for each face, and write 1e-16 for one and 0 for the next.
        constexpr double rounding_noise = 1e-10;
        Mesh mesh = std::move(mesh_).finish();
        const double tolerance = rounding_noise * bounds(mesh).diagonal();
        return welded(std::move(mesh), std::isfinite(tolerance) ? tolerance : 0);
    }

private:
    IndexTable table_;
    MeshBuilder mesh_;
    std::vector<std::uint32_t> corners_;
};

std::size_t declared_facets(std::string_view bytes) {
    return load<std::uint32_t, std::endian::little>(bytes.data() + stl_header_size - 4);
}

Mesh parse_binary_stl(std::string_view bytes) {
    if (bytes.size() < stl_header_size) {
        throw FormatError(fmt::format("offset {}: the file is truncated within its header", bytes.size()));
    }
    const std::size_t facets = declared_facets(bytes);
    const std::size_t end = stl_header_size + facets * stl_facet_size;
    if (end > bytes.size() || (bytes.size() - end >= stl_facet_size && !is_padding(bytes.substr(end)))) {
        throw FormatError(fmt::format("offset {}: the header declares {} triangles in {} bytes, but the file {}",
                                      std::min(end, bytes.size()), facets, end,
                                      end > bytes.size() ? "is truncated" : "holds more"));
    }
    SoupBuilder soup(facets);
    for (std::size_t facet = stl_header_size; facet < end; facet += stl_facet_size) {
        // The normal comes first, and is not trusted.
        for (const std::size_t corner : {facet + 12, facet + 24, facet + 36}) {
            const auto value = [&](std::size_t at) { return load<float, std::endian::little>(&bytes[corner + at]); };
            const Point position{value(0), value(4), value(8)};
            if (!is_finite(position)) {
                throw FormatError(fmt::format("offset {}: a coordinate is NaN or infinite", corner));
            }
            soup.add_corner(position);
        }
        soup.end_face();
    }
    return std::move(soup).finish();
}

/// Reads from after the word 'facet' to after 'endloop'.
void read_text_facet(Scanner& text, SoupBuilder& soup) {
    const auto next_word = [&] {
        text.more();
        return text.word();
    };
    // The normal is not read as numbers, since a facet without area gets anything from 'nan' to '-1.#IND'.
    constexpr int words_before_corners = 6;
    std::string_view word = next_word();
    for (int passed = 0; passed < words_before_corners && !is_keyword(word, "vertex"); ++passed) {
        word = next_word();
    }
    int corners = 0;
    for (; is_keyword(word, "vertex"); word = next_word(), ++corners) {
        soup.add_corner(text.point());
    }
    if (corners < 3 || !(is_keyword(word, "endloop") || is_keyword(word, "end"))) {
        text.fail_expecting(corners < 3 ? "'vertex'" : "'endloop'", word);
    }
    soup.end_face();
    if (is_keyword(word, "end")) {
        text.word();
    }
}

Mesh parse_text_stl(std::string_view bytes) {
    constexpr std::size_t typical_facet_size = 200;
    SoupBuilder soup(bytes.size() / typical_facet_size);
    Scanner text(bytes);
    bool is_complete = false;
    while (text.more()) {
        const std::string_view word = text.word();
        is_complete =
            is_keyword(word.substr(0, 8), "endsolid") || (is_keyword(word, "end") && is_keyword(text.word(), "solid"));
        if (is_keyword(word, "facet")) {
            read_text_facet(text, soup);
        } else if (is_complete || is_keyword(word.substr(0, 5), "solid") || is_keyword(word, "color")) {
            text.skip_line();
        } else if (!is_keyword(word, "endfacet") && !is_keyword(word, "end")) {
            text.fail_expecting("'solid', 'facet' or 'endsolid'", word);
        }
    }
    if (!is_complete) {
        text.fail("'endsolid' is missing: the file is truncated");
    }
    return std::move(soup).finish();
}

} // namespace

bool has_binary_stl_size(std::string_view bytes) {
    return bytes.size() >= stl_header_size && bytes.size() == stl_header_size + declared_facets(bytes) * stl_facet_size;
}

Mesh parse_stl(std::string_view bytes) {
    // Binary files start with "solid" too, but their count and first facets hold a zero byte.
    const bool is_binary = has_binary_stl_size(bytes) || bytes.substr(0, 512).find('\0') != std::string_view::npos;
    return is_binary ? parse_binary_stl(bytes) : parse_text_stl(bytes);
}

} // namespace clbuf::mesh::detail
