#pragma once

#include "ply_header.hpp"

#include <string>

namespace clbuf::mesh::detail {

enum class PcdEncoding { ascii, binary, compressed };

struct PcdField {
    std::string name;
    /// 'I', 'U' or 'F'.
    char kind = 'F';
    std::size_t size = 4;
    std::size_t count = 1;
    /// 0 to 2 for x, y and z.
    std::optional<std::size_t> axis;

    bool is_padding() const { return name == "_"; }
    /// That of a coordinate.
    PlyType type() const;
};

struct PcdHeader {
    std::vector<PcdField> fields;
    std::size_t point_count = 0;
    bool has_rows = false;
    PcdEncoding encoding = PcdEncoding::ascii;
};

/// Reads and checks the header, and leaves `text` at the end of its last line.
PcdHeader read_pcd_header(Scanner& text);

} // namespace clbuf::mesh::detail
