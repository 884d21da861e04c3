#include "../geometry/primitives.hpp"
#include "formats.hpp"
#include "scanner.hpp"
#include "soup_builder.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t stl_facet_size = 50;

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

/// Reads points, and knows the lines that it has read lately: a corner comes up about six times, mostly close together.
class PointReader {
public:
    Point read(Scanner& text) {
        constexpr std::size_t longest_line = 128;
        const std::string_view ahead = text.ahead(longest_line);
        const std::string_view line = ahead.substr(0, ahead.find('\n') + 1);
        Known& known = known_[std::hash<std::string_view>()(line) % places];
        if (!line.empty() && known.line == line) {
            text.skip(known.length);
            return known.point;
        }
        const std::size_t start = text.offset();
        const Point point = text.point();
        if (const std::size_t length = text.offset() - start; length < line.size()) {
            known = {line, length, point};
        }
        return point;
    }

private:
    static constexpr std::size_t places = 4096;

    struct Known {
        std::string_view line;
        std::size_t length = 0; ///< Of the part that holds the point.
        Point point{};
    };

    std::vector<Known> known_{places};
};

/// Reads from after the word 'facet' to after 'endloop'.
void read_text_facet(Scanner& text, PointReader& points, SoupBuilder& soup) {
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
        soup.add_corner(points.read(text));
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
    PointReader points;
    bool is_complete = false;
    while (text.more()) {
        const std::string_view word = text.word();
        is_complete =
            is_keyword(word.substr(0, 8), "endsolid") || (is_keyword(word, "end") && is_keyword(text.word(), "solid"));
        if (is_keyword(word, "facet")) {
            read_text_facet(text, points, soup);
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
