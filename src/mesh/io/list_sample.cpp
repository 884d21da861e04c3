#include "list_sample.hpp"

#include "formats.hpp"

#include <map>

namespace clbuf::mesh::detail {

namespace {

ListSample sample_rows(std::string_view text, char separator) {
    constexpr std::size_t most_points = 100;
    constexpr std::size_t most_rows = 1000;
    ListSample sample{separator};
    std::map<std::size_t, std::size_t> widths;
    RowReader reader(Scanner(text), separator);
    std::size_t points = 0;
    for (SampledRow row; points < most_points && sample.rows.size() < most_rows && reader.next(row.cells); row = {}) {
        row.line = reader.line();
        row.offset = reader.offset();
        for (const std::string_view cell : row.cells) {
            const CellValue value = value_of(cell);
            row.filled += cell.empty() ? 0 : 1;
            row.texts += value.kind == CellValue::Kind::text ? 1 : 0;
            row.numbers += value.is_number() ? 1 : 0;
        }
        points += row.looks_like_point() ? 1 : 0;
        if (row.looks_like_point() && ++widths[row.cells.size()] > sample.agreeing) {
            sample.width = row.cells.size();
            ++sample.agreeing;
        }
        // A depth image may start with any number of empty rows, which show nothing.
        if (row.filled > 0 || sample.rows.size() < most_rows / 2) {
            sample.rows.push_back(std::move(row));
        }
    }
    return sample;
}

} // namespace

ListSample sample_list(std::string_view text) {
    ListSample best;
    for (const char separator : list_separators) {
        if (ListSample sample = sample_rows(text, separator); sample.agreeing > best.agreeing) {
            best = std::move(sample);
        }
    }
    if (best.agreeing == 0) {
        throw FormatError("no points were found: a row needs three numbers, with commas, semicolons, tabs or blanks "
                          "between them");
    }
    return best;
}

} // namespace clbuf::mesh::detail
