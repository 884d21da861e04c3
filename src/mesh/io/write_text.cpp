// OBJ and point lists. Each number has the fewest digits that read back as the same number.

#include "writers.hpp"

#include <spdlog/fmt/compile.h>
#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace clbuf::mesh::detail {

namespace {

/// Puts a number and a separator, with `missing` in place of a NaN.
template <class Number>
char* put_cell(char* to, Number number, char separator, std::string_view missing = "nan") {
    to = std::isnan(number) ? std::copy(missing.begin(), missing.end(), to)
                            : fmt::format_to(to, FMT_COMPILE("{}"), number);
    return put_bytes(to, separator);
}

char* put_point(char* to, const Point& point, char separator) {
    for (const double coordinate : point) {
        to = put_cell(to, coordinate, separator);
    }
    return to;
}

/// Replaces the last separator.
char* end_row(char* to) {
    return put_bytes(to - 1, '\n');
}

std::string column_names(const WriteOptions& options, char separator) {
    std::string names = options.numbered ? "vertex x y z" : "x y z";
    names += options.colours.empty() ? "" : " red green blue";
    for (const VertexValues& column : options.values) {
        names += ' ' + column.name;
    }
    std::ranges::replace(names, ' ', separator);
    return names + '\n';
}

void write_point_rows(RecordFile& file, const Contents& contents, char separator) {
    const WriteOptions& options = contents.options;
    // An empty cell is a spreadsheet's way to say "no value", but between blanks it would vanish.
    const std::string_view no_value = separator == ',' ? "" : "nan";
    const std::size_t longest = (7 + options.values.size()) * longest_number;
    file.write_records(contents.vertices.size(), longest, [&](std::size_t vertex, char* to) {
        if (options.numbered) {
            to = put_cell(to, vertex, separator);
        }
        to = put_point(to, contents.vertices[vertex], separator);
        if (!options.colours.empty()) {
            for (const int component : options.colours[vertex]) {
                to = put_cell(to, component, separator);
            }
        }
        for (const VertexValues& column : options.values) {
            to = std::visit([&](auto values) { return put_cell(to, values[vertex], separator, no_value); },
                            column.values);
        }
        return end_row(to);
    });
}

} // namespace

WriteLosses write_csv(RecordFile& file, const Contents& contents) {
    file.write(column_names(contents.options, ','));
    write_point_rows(file, contents, ',');
    return {};
}

WriteLosses write_xyz(RecordFile& file, const Contents& contents) {
    // Some programs take no header, so there is one only where it is needed, and then as a comment.
    if (const std::string names = column_names(contents.options, ' '); names != "x y z\n") {
        file.write("# " + names);
    }
    write_point_rows(file, contents, ' ');
    return {};
}

WriteLosses write_pts(RecordFile& file, const Contents& contents) {
    file.write(fmt::format("{}\n", contents.vertices.size()));
    write_point_rows(file, contents, ' ');
    return {};
}

WriteLosses write_obj(RecordFile& file, const Contents& contents) {
    for (const std::string& comment : contents.options.comments) {
        file.write(fmt::format("# {}\n", comment));
    }
    const std::span<const Rgb> colours = contents.options.colours;
    file.write_records(contents.vertices.size(), 7 * longest_number, [&](std::size_t vertex, char* to) {
        to = put_point(put_bytes(to, 'v', ' '), contents.vertices[vertex], ' ');
        if (!colours.empty()) {
            for (const float component : colours[vertex]) {
                to = put_cell(to, component / 255, ' ');
            }
        }
        return end_row(to);
    });
    file.write_records(contents.triangles.size(), 2 * longest_number, [&](std::size_t triangle, char* to) {
        const auto [a, b, c] = contents.triangles[triangle];
        return fmt::format_to(to, FMT_COMPILE("f {} {} {}\n"), a + 1, b + 1, c + 1);
    });
    return {};
}

} // namespace clbuf::mesh::detail
