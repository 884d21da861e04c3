#include "unnamed_columns.hpp"

#include "formats.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

enum class FirstColumn { x, index, unclear };

/// Tells what the first of more than three columns of numbers is.
FirstColumn role_of_first(std::span<const ColumnSurvey> columns) {
    const ColumnSurvey& first = columns[0];
    const bool counts = first.counts && first.numbers > 1;
    const auto decimals = std::ranges::find_if(columns, &ColumnSurvey::has_decimals);
    const auto whole_columns = decimals - columns.begin();
    const bool point_follows = columns.end() - decimals >= 3 && decimals[1].has_decimals && decimals[2].has_decimals;
    if (whole_columns == 1 && point_follows && counts) {
        return FirstColumn::index;
    }
    // Along a row of a grid, x may count up too, but y then stays.
    const bool may_number_rows = whole_columns == 0   ? counts && first.numbers > 2
                                 : whole_columns == 1 ? first.rises
                                                      : counts;
    const bool may_be_ids = (whole_columns == 1 || whole_columns == 2) && point_follows;
    return may_be_ids || (first.texts > 0 && !first.has_decimals) || (may_number_rows && !columns[1].is_constant)
               ? FirstColumn::unclear
               : FirstColumn::x;
}

} // namespace

std::vector<ColumnSurvey> survey_columns(const std::vector<Cells>& rows) {
    std::vector<ColumnSurvey> columns;
    for (const Cells& row : rows) {
        columns.resize(std::max(columns.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            ColumnSurvey& column = columns[i];
            const CellValue value = value_of(row[i]);
            column.texts += value.kind == CellValue::Kind::text ? 1 : 0;
            column.gaps += value.kind == CellValue::Kind::missing && !row[i].empty() ? 1 : 0;
            if (!value.is_number()) {
                continue;
            }
            if (column.numbers++ > 0) {
                column.is_constant = column.is_constant && value.number == column.last;
                column.rises = column.rises && value.number > column.last;
                column.counts = column.counts && value.number == column.last + 1;
            }
            column.has_decimals = column.has_decimals || value.kind != CellValue::Kind::whole;
            column.last = value.number;
        }
    }
    return columns;
}

std::array<std::size_t, 3> unnamed_axes(const std::vector<ColumnSurvey>& columns, bool must_be_all) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].holds_numbers()) {
            places.push_back(i);
        }
    }
    // A column of whole numbers that is half text may be a damaged coordinate, which its row then reports.
    const auto is_damaged = [](const ColumnSurvey& column) { return column.numbers > 0 && !column.holds_numbers(); };
    if (const auto damaged = std::ranges::find_if(columns, is_damaged);
        places.size() == 2 && damaged != columns.end()) {
        places.push_back(damaged - columns.begin());
        std::ranges::sort(places);
    }
    if (places.size() < 3) {
        throw FormatError(fmt::format("points need three columns of numbers, but the file has {}", places.size()));
    }
    std::vector<ColumnSurvey> numeric(places.size());
    std::ranges::transform(places, numeric.begin(), [&](std::size_t place) { return columns[place]; });

    const FirstColumn role = places.size() > 3 ? role_of_first(numeric) : FirstColumn::x;
    const std::size_t x = role == FirstColumn::index ? 1 : 0;
    if (role == FirstColumn::unclear) {
        throw FormatError(fmt::format("column {} may hold x or the points' numbers: {}", places[0] + 1, naming_remedy));
    }
    // Doubled tabs leave even gaps, but an uneven one may be a coordinate that is blank or text throughout.
    const bool is_even = places[x + 1] - places[x] == places[x + 2] - places[x + 1];
    if (!is_even || (must_be_all && places.size() > x + 3)) {
        throw FormatError(fmt::format("it is not clear which of {} columns of numbers are the coordinates: {}",
                                      places.size(), naming_remedy));
    }
    return {places[x], places[x + 1], places[x + 2]};
}

} // namespace clbuf::mesh::detail
