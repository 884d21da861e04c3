#include "list_layout.hpp"

#include "column_names.hpp"
#include "formats.hpp"
#include "list_sample.hpp"
#include "unnamed_columns.hpp"

#include <spdlog/fmt/fmt.h>

#include <set>

namespace clbuf::mesh::detail {

namespace {

/// The names in a line, also where it is a comment such as "//X Y Z" or "# columns: x (mm) y (mm) z (mm)".
Cells names_in(const SampledRow& row, char separator) {
    std::string_view line = row.line;
    if (row.is_comment() || line.starts_with('%')) {
        line.remove_prefix(std::min(line.find_first_not_of("#/% \t"), line.size()));
    }
    Cells names;
    RowReader(Scanner(line), separator).next(names);
    if (separator == ' ') {
        const auto intro = std::ranges::find_if(names, [](auto name) { return name.ends_with(':') || name == "="; });
        names.erase(names.begin(), intro == names.end() ? names.begin() : intro + 1);
        std::erase_if(names, [](std::string_view name) { return name.starts_with('(') || name.starts_with('['); });
    }
    return names;
}

/// Whether two columns or more are named for axes, and none for two of them.
bool names_axes(const Cells& names) {
    std::set<std::size_t> columns;
    std::size_t axes = 0;
    for (const std::vector<std::size_t>& named : columns_named_for_axes(names)) {
        if (!named.empty()) {
            columns.insert(named[0]);
            ++axes;
        }
    }
    return axes >= 2 && columns.size() == axes;
}

/// Whether the row is 0, 1, 2 and so on, which pandas writes above columns that have no names.
bool numbers_its_columns(std::span<const std::string_view> cells) {
    std::size_t next = 0;
    return std::ranges::all_of(cells, [&](std::string_view cell) { return cell == std::to_string(next++); });
}

/// How many cells are numbers, or may have been meant as such, like 1.234,5 or (2.5) or 3mm.
std::size_t numerals_in(const SampledRow& row) {
    return std::ranges::count_if(row.cells, [](std::string_view cell) {
        const std::size_t start = cell.find_first_not_of("+-.(");
        return start != std::string_view::npos && cell[start] >= '0' && cell[start] <= '9';
    });
}

class LayoutFinder {
public:
    explicit LayoutFinder(std::string_view text) : text_(text), sample_(sample_list(text)), rows_(sample_.rows) {
        layout_.separator = sample_.separator;
        first_ = std::ranges::find_if(rows_, &SampledRow::looks_like_point) - rows_.begin();
    }

    ListLayout find() && {
        if (const std::optional<std::size_t> header = find_header()) {
            use_header(*header);
        } else {
            do_without_header();
        }
        layout_.start = rows_[first_].offset;
        for (const SampledRow& row : rows_.first(first_)) {
            if (const auto count = row.cells.size() == 1 ? count_in(row.cells[0]) : std::nullopt) {
                layout_.declared_count = count;
            }
        }
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (std::ranges::count(layout_.axes, column) == 0 && !columns_[column].is_empty()) {
                const bool has_name = column < names_.size() && !names_[column].empty();
                layout_.other_columns.push_back(has_name ? quote(names_[column])
                                                         : fmt::format("column {}", column + 1));
            }
        }
        return std::move(layout_);
    }

private:
    [[noreturn]] void fail(std::size_t row, std::string_view message) const {
        text_.fail_at(rows_[row].offset, message);
    }

    /// The last row above the points that names their axes. In a comment, or with other separators, it could be mere
    /// prose, so it must then have as many cells as the points.
    std::optional<std::size_t> find_header() {
        for (std::size_t row = first_; row-- > 0;) {
            for (const char separator : sample_.separator + std::string(list_separators)) {
                Cells names = names_in(rows_[row], separator);
                const bool is_plain = separator == sample_.separator && !rows_[row].is_comment();
                if ((is_plain || names.size() == sample_.width) && names_axes(names)) {
                    names_ = std::move(names);
                    return row;
                }
            }
        }
        return std::nullopt;
    }

    void survey(bool may_have_label) {
        std::vector<Cells> data;
        for (const SampledRow& row : rows_.subspan(first_)) {
            Cells& cells = data.emplace_back(row.cells);
            if (may_have_label && sample_.separator == ' ') {
                join_label(cells);
                layout_.has_split_labels = layout_.has_split_labels || cells.size() < row.cells.size();
            }
            // A row that is longer than most is reported when it is read.
            cells.resize(std::min(cells.size(), sample_.width));
        }
        columns_ = survey_columns(data);
    }

    void use_header(std::size_t header) {
        // Units, or the number of points, may stand between the names and the points.
        const SampledRow& next = rows_[header + 1];
        const bool has_units = next.filled >= 3 && std::ranges::all_of(next.cells, is_unit_or_filler);
        const bool has_count = next.cells.size() == 1 && count_in(next.cells[0]);
        first_ = std::min(first_, header + (has_units || has_count ? 2 : 1));
        // R leaves the column of its row names, which it quotes, out of the header.
        if (names_.size() + 1 == sample_.width && rows_[header].line.starts_with('"') &&
            rows_[first_].line.starts_with('"') && !rows_[first_].line.ends_with('"')) {
            names_.emplace(names_.begin());
        }
        const auto named = columns_named_for_axes(names_);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (named[axis].empty()) {
                fail(header, fmt::format("no column is named {}", "xyz"[axis]));
            }
            if (named[axis].size() > 1) {
                fail(header, fmt::format("both {} and {} could be {}: name just one of them so",
                                         quote(names_[named[axis][0]]), quote(names_[named[axis][1]]), "xyz"[axis]));
            }
            layout_.axes[axis] = named[axis][0];
        }
        survey(std::ranges::min(layout_.axes) == 1);
        layout_.least_cells = layout_.most_cells = std::ranges::max(layout_.axes) + 1;
        for (std::size_t column = layout_.most_cells; column < names_.size(); ++column) {
            const bool is_full = column < columns_.size() && columns_[column].numbers > sample_.agreeing / 2;
            layout_.least_cells = is_full ? column + 1 : layout_.least_cells;
            layout_.most_cells = is_full || !names_[column].empty() ? column + 1 : layout_.most_cells;
        }
    }

    void do_without_header() {
        const Cells& top = rows_[first_].cells;
        if (top[0].empty() && numbers_its_columns(std::span(top).subspan(1)) && first_ + 1 < rows_.size()) {
            ++first_;
        }
        // Points with empty cells may come before the first whole one.
        std::size_t above = first_;
        for (; above > 0 && rows_[above - 1].texts == 0 && rows_[above - 1].cells.size() != 1; --above) {
            const SampledRow& row = rows_[above - 1];
            first_ = row.filled > 0 && !row.looks_like_point() ? above - 1 : first_;
        }
        if (above > 0 && numerals_in(rows_[above - 1]) == 0 && rows_[above - 1].texts >= 3 &&
            rows_[above - 1].cells.size() == sample_.width) {
            names_ = rows_[above - 1].cells;
            if (names_an_angle(names_)) {
                fail(above - 1, "latitude and longitude are not lengths: project the points first");
            }
        }
        survey(true);
        layout_.axes = unnamed_axes(columns_, !names_.empty());
        check_commas_and_top_row();
        if (above > 0 && names_.empty()) {
            check_title(above - 1);
        }
        std::size_t end = layout_.axes[2] + 1;
        for (std::size_t column = end; column < columns_.size() && columns_[column].texts == 0; ++column) {
            end = columns_[column].is_empty() ? end : column + 1;
        }
        layout_.least_cells = layout_.most_cells = end;
        for (std::size_t column = 0; column < layout_.axes[2]; ++column) {
            if (columns_[column].is_empty()) {
                layout_.empty_columns.push_back(column);
            }
        }
    }

    void check_commas_and_top_row() const {
        const bool has_decimals = std::ranges::any_of(columns_, &ColumnSurvey::has_decimals);
        if (sample_.separator == ',' && !has_decimals && columns_.size() == layout_.axes[0] + 6) {
            fail(first_, fmt::format("these may be six numbers, or three with decimal commas: {}", naming_remedy));
        }
        if (sample_.separator != ' ' && has_decimals && numbers_its_columns(rows_[first_].cells)) {
            fail(first_, fmt::format("this may be a point, or the columns' numbers: {}", naming_remedy));
        }
    }

    /// The last row of text above the points must not be one of them, with a damaged or empty coordinate.
    void check_title(std::size_t title) const {
        const SampledRow& row = rows_[title];
        const bool is_as_wide = row.cells.size() == sample_.width;
        const bool is_lone_label = layout_.has_labels() && row.filled == 1;
        if (row.texts > 0 && (row.numbers > row.texts || (is_as_wide && numerals_in(row) >= 2) ||
                              (is_as_wide && title + 1 == first_ && (row.numbers > 0 || is_lone_label)))) {
            fail(title, fmt::format("{} may be a title, or a point that lacks a number: mend it, or {}",
                                    quote(row.line), naming_remedy));
        }
    }

    Scanner text_;
    ListSample sample_;
    std::span<const SampledRow> rows_;
    /// The row of the first point.
    std::size_t first_ = 0;
    Cells names_;
    std::vector<ColumnSurvey> columns_;
    ListLayout layout_;
};

} // namespace

std::optional<std::size_t> count_in(std::string_view cell) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), count);
    return error == std::errc{} && end == cell.data() + cell.size() ? std::optional(count) : std::nullopt;
}

ListLayout find_list_layout(std::string_view text) {
    return LayoutFinder(text).find();
}

} // namespace clbuf::mesh::detail
