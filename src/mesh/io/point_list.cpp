// One point on each row of a table.

#include "../geometry/host_memory.hpp"
#include "../geometry/primitives.hpp"
#include "chunks.hpp"
#include "list_layout.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>

namespace clbuf::mesh::detail {

namespace {

/// A coordinate of the file, to quote in a message.
struct SeenNumber {
    std::size_t row_offset = 0;
    std::string_view cell;
};

/// What one chunk of the list has shown.
struct ListTally {
    std::size_t points = 0;
    /// The sum of the counts that start further scans.
    std::size_t declared = 0;
    std::optional<SeenNumber> first_point;
    std::optional<SeenNumber> first_comma;
    /// Whether some comma cannot separate thousands.
    bool has_sure_comma = false;
};

/// Reads one chunk.
class ListReader {
public:
    ListReader(const Scanner& text, const ListLayout& layout) : rows_(text, layout.separator), layout_(layout) {}

    ListTally read(std::span<Point> room) && {
        while (rows_.next(cells_)) {
            if (is_point_row()) {
                check_cells();
                const Point point{coordinate(0), coordinate(1), coordinate(2)};
                constexpr double nan = std::numeric_limits<double>::quiet_NaN();
                room[tally_.points++] = is_finite(point) ? point : Point{nan, nan, nan};
            }
        }
        return tally_;
    }

private:
    bool is_point_row() {
        if (rows_.is_unclosed()) {
            rows_.fail("a quote is never closed");
        }
        if (const auto count = cells_.size() == 1 && layout_.declared_count ? count_in(cells_[0]) : std::nullopt) {
            tally_.declared += *count;
            return false;
        }
        // A missing point keeps its label, so among labelled rows an empty one is only a gap.
        const bool is_bare = std::ranges::all_of(cells_, &std::string_view::empty);
        return !is_bare || (cells_.size() >= layout_.least_cells && !layout_.has_labels());
    }

    void check_cells() {
        if (layout_.has_split_labels) {
            join_label(cells_);
        }
        if (cells_.size() < layout_.least_cells) {
            rows_.fail(fmt::format("expected {} values, but found {} in {}", layout_.least_cells, cells_.size(),
                                   quote(rows_.line())));
        }
        if (cells_.size() > layout_.most_cells && value_of(cells_[layout_.most_cells]).is_number()) {
            rows_.fail(
                fmt::format("expected {} values, but found more in {}", layout_.most_cells, quote(rows_.line())));
        }
        for (const std::size_t column : layout_.empty_columns) {
            if (value_of(cells_[column]).is_number()) {
                rows_.fail(fmt::format("column {} was empty so far: {}", column + 1, naming_remedy));
            }
        }
        const auto is_label = [&](std::string_view label) { return is_keyword(cells_[0], label); };
        constexpr std::string_view summaries[] = {"total", "totals", "sum", "mean", "average"};
        if (layout_.has_labels() && std::ranges::any_of(summaries, is_label)) {
            rows_.fail(fmt::format("the row {} seems to sum up the others: remove it or rename it", quote(cells_[0])));
        }
    }

    double coordinate(std::size_t axis) {
        const std::string_view cell = cells_[layout_.axes[axis]];
        double number = 0;
        const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
        if (error == std::errc{} && end == cell.data() + cell.size() && tally_.first_point) [[likely]] {
            return number;
        }
        const CellValue value = value_of(cell);
        if (value.kind == CellValue::Kind::text) {
            rows_.fail(fmt::format("expected a number for {}, but found {}", "xyz"[axis], quote(cell)));
        }
        if (value.kind == CellValue::Kind::decimal_point) {
            tally_.first_point = tally_.first_point.value_or(SeenNumber{rows_.offset(), cell});
        } else if (value.kind == CellValue::Kind::decimal_comma) {
            tally_.first_comma = tally_.first_comma.value_or(SeenNumber{rows_.offset(), cell});
            tally_.has_sure_comma = tally_.has_sure_comma || !could_be_thousands(cell);
        }
        return value.number;
    }

    RowReader rows_;
    const ListLayout& layout_;
    Cells cells_;
    ListTally tally_;
};

/// No fewer than the rows of points in the text, each of which has two separators.
std::size_t most_rows_in(std::string_view text) {
    std::size_t rows = text.ends_with('\n') ? 0 : 1;
    for (const char line_end : {'\n', '\r'}) {
        for (std::size_t at = text.find(line_end); at != std::string_view::npos; at = text.find(line_end, at + 1)) {
            rows += text.substr(at, 2) == "\r\n" ? 0 : 1;
        }
    }
    return std::min(rows, text.size() / 2);
}

/// The text without the rows of bare separators that spreadsheets leave at the end.
std::string_view without_bare_tail(std::string_view text) {
    const std::size_t last = text.find_last_not_of(",;|\t \"\r\n\x1a");
    return text.substr(0, last == std::string_view::npos ? 0 : text.find_first_of("\r\n", last));
}

void check_decimal_marks(const std::vector<ListTally>& tallies, const Scanner& text) {
    const auto with = [&](auto member) {
        return std::ranges::find_if(tallies, [&](const ListTally& tally) { return static_cast<bool>(tally.*member); });
    };
    const auto comma = with(&ListTally::first_comma);
    if (comma == tallies.end()) {
        return;
    }
    const auto [offset, cell] = comma->first_comma.value_or(SeenNumber{});
    if (const auto point = with(&ListTally::first_point); point != tallies.end()) {
        text.fail_at(offset, fmt::format("{} has a comma and {} has a point, so one of them may separate thousands: "
                                         "save the numbers in one form",
                                         quote(cell), quote(point->first_point.value_or(SeenNumber{}).cell)));
    }
    if (with(&ListTally::has_sure_comma) == tallies.end()) {
        text.fail_at(offset, unclear_comma(cell));
    }
}

struct ListChunks {
    std::vector<Point> points;
    std::vector<ListTally> tallies;
};

ListChunks read_list_chunks(const std::vector<Scanner>& chunks, const ListLayout& layout) {
    std::vector<std::size_t> starts(chunks.size() + 1);
    for_each_chunk(chunks.size(), [&](std::size_t chunk) {
        starts[chunk + 1] = most_rows_in(chunks[chunk].ahead(chunks[chunk].remaining()));
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    ListChunks list{large_vector<Point>(starts.back()), std::vector<ListTally>(chunks.size())};
    for_each_chunk(chunks.size(), [&](std::size_t chunk) {
        const auto room = std::span(list.points).subspan(starts[chunk], starts[chunk + 1] - starts[chunk]);
        list.tallies[chunk] = ListReader(chunks[chunk], layout).read(room);
    });
    // Blank lines and comments have left gaps.
    std::size_t count = 0;
    for (std::size_t chunk = 0; chunk < chunks.size(); count += list.tallies[chunk++].points) {
        if (count < starts[chunk]) {
            std::copy_n(list.points.data() + starts[chunk], list.tallies[chunk].points, list.points.data() + count);
        }
    }
    list.points.resize(count);
    return list;
}

} // namespace

MeshFile parse_point_list(FileBytes& file) {
    const std::string_view whole = without_bare_tail(file.whole());
    ListLayout layout = find_list_layout(whole);
    Scanner text(whole);
    text.skip(layout.start);
    ListChunks list = read_chunks_or_whole(
        cut_text(text), text, [&](const std::vector<Scanner>& chunks) { return read_list_chunks(chunks, layout); });
    check_decimal_marks(list.tallies, text);
    if (layout.declared_count) {
        std::size_t declared = *layout.declared_count;
        for (const ListTally& tally : list.tallies) {
            declared += tally.declared;
        }
        if (declared != list.points.size()) {
            throw FormatError(fmt::format("the file declares {} points, but holds {}", declared, list.points.size()));
        }
    }
    require_a_point(list.points);
    return {{std::move(list.points)}, std::move(layout.other_columns)};
}

} // namespace clbuf::mesh::detail
