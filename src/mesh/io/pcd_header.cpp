#include "pcd_header.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// It keeps the sums of sizes far from overflow.
constexpr std::size_t most_pcd_values = std::size_t{1} << 24;

/// Reads the rest of a SIZE, TYPE or COUNT line.
void describe_pcd_fields(std::string_view keyword, Scanner& text, std::vector<PcdField>& fields) {
    for (PcdField& field : fields) {
        if (keyword == "size") {
            field.size = text.count();
            if (!std::has_single_bit(field.size) || field.size > 8) {
                text.fail(fmt::format("a size must be 1, 2, 4 or 8, but is {}", field.size));
            }
        } else if (keyword == "count") {
            field.count = text.count();
            if (field.count > most_pcd_values) {
                text.fail(fmt::format("a field has {} values, and the limit is {}", field.count, most_pcd_values));
            }
        } else if (const std::string_view kind = text.word(); kind == "I" || kind == "U" || kind == "F") {
            field.kind = kind[0];
        } else {
            text.fail_expecting("I, U or F", kind);
        }
    }
    if (text.more_on_line()) {
        text.fail(fmt::format("the line has more entries than the {} fields", fields.size()));
    }
}

void find_pcd_axes(std::vector<PcdField>& fields, const Scanner& text) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string_view name = std::string_view("xyz").substr(axis, 1);
        const auto is_axis = [&](const PcdField& field) { return is_keyword(field.name, name); };
        const auto field = std::ranges::find_if(fields, is_axis);
        if (std::ranges::count_if(fields, is_axis) != 1 || field->count != 1) {
            text.fail(fmt::format("the header needs exactly one field '{}', of one value", name));
        }
        if (field->kind == 'F' && field->size < 4) {
            text.fail(fmt::format("the field '{}' is a float of {} bytes, not 4 or 8", name, field->size));
        }
        field->axis = axis;
    }
}

PcdEncoding pcd_encoding(Scanner& text) {
    const std::string_view word = text.word();
    if (is_keyword(word, "binary")) {
        return PcdEncoding::binary;
    }
    if (is_keyword(word, "binary_compressed")) {
        return PcdEncoding::compressed;
    }
    if (!is_keyword(word, "ascii")) {
        text.fail_expecting("ascii, binary or binary_compressed", word);
    }
    return PcdEncoding::ascii;
}

} // namespace

PlyType PcdField::type() const {
    if (kind == 'F') {
        return size == 4 ? PlyType::float32 : PlyType::float64;
    }
    return static_cast<PlyType>(2 * std::countr_zero(size) + (kind == 'U' ? 1 : 0));
}

PcdHeader read_pcd_header(Scanner& text) {
    PcdHeader header;
    std::optional<std::size_t> width;
    std::optional<std::size_t> points;
    std::size_t height = 1;
    for (;; text.skip_line()) {
        text.more();
        const std::string_view word = text.word();
        const std::string keyword = lower_case(word);
        if (keyword == "data") {
            break;
        }
        if ((keyword == "fields" || keyword == "columns") && header.fields.empty()) {
            while (text.more_on_line()) {
                header.fields.push_back({std::string(text.word())});
            }
        } else if (keyword == "size" || keyword == "type" || keyword == "count") {
            describe_pcd_fields(keyword, text, header.fields);
        } else if (keyword == "width") {
            width = text.count();
        } else if (keyword == "height") {
            height = text.count();
        } else if (keyword == "points") {
            points = text.count();
        } else if (keyword != "version" && keyword != "viewpoint") {
            text.fail_expecting("a line of a PCD header", word);
        }
    }
    header.encoding = pcd_encoding(text);
    find_pcd_axes(header.fields, text);
    if (!points && !width) {
        text.fail("the header has neither POINTS nor WIDTH");
    }
    // Some writers leave the grid's size at 0.
    const std::size_t cells = width.value_or(0) * height;
    header.point_count = points.value_or(cells);
    if (cells != 0 && cells != header.point_count) {
        text.fail(fmt::format("the header declares {} points, but a grid of {} by {}", *points, *width, height));
    }
    header.has_rows = height > 1;
    text.skip_line();
    return header;
}

} // namespace clbuf::mesh::detail
