#include "../geometry/primitives.hpp"
#include "formats.hpp"
#include "writers.hpp"

#include <spdlog/fmt/compile.h>
#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::mesh::detail {

namespace {

/// The normal and the corners.
using StlFacet = std::array<Point, 4>;

/// Nothing if a corner is missing.
std::optional<StlFacet> stl_facet(const Contents& contents, std::size_t triangle) {
    const auto [a, b, c] = contents.triangles[triangle];
    StlFacet facet{Point{}, contents.vertices[a], contents.vertices[b], contents.vertices[c]};
    if (!std::ranges::all_of(facet, is_finite)) {
        return std::nullopt;
    }
    const Point normal = area_normal(facet[1], facet[2], facet[3]);
    if (const double size = length(normal); std::isnormal(size)) {
        facet[0] = times(normal, 1 / size);
    }
    return facet;
}

template <class T>
char* put_little_endian(char* to, T value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    return put_bytes(to, load<std::array<char, sizeof(T)>, std::endian::little>(bytes.data()));
}

void write_binary_stl(RecordFile& file, const Contents& contents, std::uint32_t facets) {
    std::string header = fmt::format("{:84}", "Made by clbuf");
    put_little_endian(&header[80], facets);
    file.write(header);
    file.write_records(contents.triangles.size(), 50, [&](std::size_t triangle, char* to) {
        const std::optional<StlFacet> facet = stl_facet(contents, triangle);
        if (!facet) {
            return to;
        }
        for (const Point& point : *facet) {
            for (const float coordinate : narrowed(point)) {
                to = put_little_endian(to, coordinate);
            }
        }
        return put_bytes(to, std::uint16_t{0});
    });
}

void write_text_stl(RecordFile& file, const Contents& contents) {
    file.write("solid clbuf\n");
    file.write_records(contents.triangles.size(), 16 * longest_number, [&](std::size_t triangle, char* to) {
        const std::optional<StlFacet> facet = stl_facet(contents, triangle);
        if (!facet) {
            return to;
        }
        const auto [x, y, z] = narrowed(facet->front());
        to = fmt::format_to(to, FMT_COMPILE("facet normal {} {} {}\nouter loop\n"), x, y, z);
        for (const Point& corner : std::span(*facet).last(3)) {
            to = fmt::format_to(to, FMT_COMPILE("vertex {} {} {}\n"), corner[0], corner[1], corner[2]);
        }
        return fmt::format_to(to, FMT_COMPILE("endloop\nendfacet\n"));
    });
    file.write("endsolid clbuf\n");
}

} // namespace

WriteLosses write_stl(RecordFile& file, const Contents& contents) {
    std::vector<std::uint8_t> is_used(contents.vertices.size());
    std::uint32_t facets = 0;
    double twice_area = 0;
    for (const auto [a, b, c] : contents.triangles) {
        const std::array corners{contents.vertices[a], contents.vertices[b], contents.vertices[c]};
        if (std::ranges::all_of(corners, is_finite)) {
            is_used[a] = is_used[b] = is_used[c] = 1;
            ++facets;
            twice_area += length(area_normal(corners[0], corners[1], corners[2]));
        }
    }
    WriteLosses losses{.unused_vertices = static_cast<std::size_t>(std::ranges::count(is_used, 0))};
    for (std::size_t vertex = 0; vertex < is_used.size(); ++vertex) {
        for (const double coordinate : is_used[vertex] != 0 ? contents.vertices[vertex] : Point{}) {
            constexpr double largest = std::numeric_limits<float>::max();
            const auto rounded = static_cast<float>(std::clamp(coordinate, -largest, largest));
            losses.rounding = std::max(losses.rounding, std::abs(rounded - coordinate));
        }
    }
    // The size comes from the area, which a stray point changes far less than it does the bounds.
    if (losses.rounding / std::sqrt(twice_area / 2) < 1e-6 && std::isfinite(twice_area)) {
        write_binary_stl(file, contents, facets);
    } else {
        write_text_stl(file, contents);
        losses.rounding = 0;
    }
    return losses;
}

} // namespace clbuf::mesh::detail
