#include "ply_header.hpp"

#include <spdlog/fmt/fmt.h>

#include <utility>

namespace clbuf::mesh::detail {

namespace {

PlyEncoding ply_encoding(Scanner& text) {
    const std::string_view word = text.word();
    if (is_keyword(word, "binary_little_endian")) {
        return PlyEncoding::little_endian;
    }
    if (is_keyword(word, "binary_big_endian")) {
        return PlyEncoding::big_endian;
    }
    if (!is_keyword(word, "ascii")) {
        text.fail_expecting("ascii, binary_little_endian or binary_big_endian", word);
    }
    return PlyEncoding::ascii;
}

PlyType ply_type(std::string_view word, const Scanner& text) {
    // In the order of PlyType.
    constexpr std::string_view names[][2] = {{"int8", "char"},     {"uint8", "uchar"},   {"int16", "short"},
                                             {"uint16", "ushort"}, {"int32", "int"},     {"uint32", "uint"},
                                             {"int64", "long"},    {"uint64", "ulong"},  {"float16", "half"},
                                             {"float32", "float"}, {"float64", "double"}};
    for (std::size_t type = 0; type < std::size(names); ++type) {
        if (is_keyword(word, names[type][0]) || is_keyword(word, names[type][1])) {
            return static_cast<PlyType>(type);
        }
    }
    text.fail_expecting("a PLY type such as float or uchar", word);
}

PlyRole ply_role(const PlyElement& element, std::string_view name, bool is_list) {
    if (element.is_vertex() && !is_list) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (is_keyword(name, std::string_view("xyz").substr(axis, 1))) {
                return static_cast<PlyRole>(axis);
            }
        }
    }
    if (is_list && (is_keyword(name, "vertex_indices") || is_keyword(name, "vertex_index"))) {
        return element.is_face() ? PlyRole::polygon : element.is_strips() ? PlyRole::strips : PlyRole::none;
    }
    return PlyRole::none;
}

PlyProperty ply_property(const PlyElement& element, Scanner& text) {
    PlyProperty property;
    std::string_view word = text.word();
    if (is_keyword(word, "list")) {
        property.length_type = ply_type(text.word(), text);
        word = text.word();
    }
    property.type = ply_type(word, text);
    property.name = text.word();
    property.role = ply_role(element, property.name, property.length_type.has_value());
    if (property.length_type >= PlyType::float16 ||
        (property.length_type && property.role != PlyRole::none && property.type >= PlyType::float16)) {
        text.fail("list lengths and vertex indices must have an integer type");
    }
    return property;
}

void check_ply_roles(const PlyElement& element, const Scanner& text) {
    const auto require = [&](PlyRole role, std::string_view name) {
        const auto has_role = [&](const PlyProperty& property) { return property.role == role; };
        if (element.count > 0 && std::count_if(element.properties.begin(), element.properties.end(), has_role) != 1) {
            text.fail(fmt::format("the element {} needs exactly one property '{}'", quote(element.name), name));
        }
    };
    if (element.is_vertex()) {
        require(PlyRole::x, "x");
        require(PlyRole::y, "y");
        require(PlyRole::z, "z");
    } else if (element.is_face() || element.is_strips()) {
        require(element.is_face() ? PlyRole::polygon : PlyRole::strips, "vertex_indices");
    }
}

} // namespace

PlyHeader read_ply_header(Scanner& text) {
    text.more();
    if (const std::string_view magic = text.word(); !is_keyword(magic, "ply")) {
        text.fail_expecting("'ply'", magic);
    }
    PlyHeader header;
    std::optional<PlyEncoding> encoding;
    // Any other line is a comment: some exporters leave that keyword out.
    for (std::string_view word; !is_keyword(word, "end_header"); word = text.word()) {
        if (is_keyword(word, "format")) {
            encoding = ply_encoding(text);
        } else if (is_keyword(word, "element")) {
            header.elements.push_back({text.word(), text.count(), {}});
        } else if (is_keyword(word, "property")) {
            if (header.elements.empty()) {
                text.fail("a property comes before any element");
            }
            header.elements.back().properties.push_back(ply_property(header.elements.back(), text));
        }
        text.skip_line();
        if (!text.more()) {
            text.fail_expecting("'end_header'", {});
        }
    }
    if (!encoding) {
        text.fail("the header has no 'format' line");
    }
    header.encoding = *encoding;
    for (PlyElement& element : header.elements) {
        check_ply_roles(element, text);
        element.records = {header.record_count, header.record_count + (element.properties.empty() ? 0 : element.count)};
        header.record_count = element.records.end;
        if (element.is_vertex() && std::exchange(header.vertex_count, element.count) != 0) {
            text.fail("the header has two vertex elements");
        }
    }
    text.skip_line();
    return header;
}

} // namespace clbuf::mesh::detail
