#pragma once

#include "chunks.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace clbuf::mesh::detail {

enum class PlyEncoding { ascii, little_endian, big_endian };

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };

constexpr std::size_t size_of(PlyType type) {
    constexpr std::array<std::size_t, 11> sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
    return sizes[static_cast<std::size_t>(type)];
}

/// What a property means to a mesh.
enum class PlyRole { x, y, z, polygon, strips, none };

struct PlyProperty {
    PlyType type = PlyType::int8;
    /// The type of a list's length.
    std::optional<PlyType> length_type;
    PlyRole role = PlyRole::none;
    std::string_view name;
};

struct PlyElement {
    std::string_view name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;
    /// Counted through all the elements. Without properties, it has none.
    Records records;

    bool is_vertex() const { return is_keyword(name, "vertex"); }
    bool is_face() const { return is_keyword(name, "face"); }
    bool is_strips() const { return is_keyword(name, "tristrips"); }
};

struct PlyHeader {
    PlyEncoding encoding = PlyEncoding::ascii;
    std::vector<PlyElement> elements;
    std::size_t vertex_count = 0;
    std::size_t record_count = 0;
};

/// Reads and checks the header, and leaves `text` at the end of its last line.
PlyHeader read_ply_header(Scanner& text);

} // namespace clbuf::mesh::detail
