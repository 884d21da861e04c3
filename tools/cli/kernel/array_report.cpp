#include "array_report.hpp"

#include <algorithm>
#include <cmath>

namespace clbuf::cli {
namespace {

constexpr std::size_t most_shown = 6;

/// With just the digits that the field's own type needs.
std::string number_text(long double value, const Field& field) {
    if (field.kind != 'f') {
        return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                         : std::to_string(static_cast<std::uint64_t>(value));
    }
    return field.size == 8 ? fmt::format("{}", static_cast<double>(value))
                           : fmt::format("{}", static_cast<float>(value));
}

std::string field_summary(const Array& array, const Field& field) {
    const std::size_t count = array.items() * field.count;
    long double lowest = HUGE_VALL;
    long double highest = -HUGE_VALL;
    long double sum = 0;
    std::size_t nans = 0;
    std::string first;
    for (std::size_t index = 0; index < count; ++index) {
        const long double value = array.number(field, index);
        if (index < most_shown) {
            first.append(index == 0 ? "" : ", ").append(number_text(value, field));
        }
        if (std::isnan(value)) {
            ++nans;
        } else {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            sum += value;
        }
    }
    const std::string range = nans == count
                                  ? ""
                                  : fmt::format("min {}  max {}  mean {:.7g}  ", number_text(lowest, field),
                                                number_text(highest, field), static_cast<double>(sum / (count - nans)));
    return fmt::format("{}{}[{}{}]\n", range, nans > 0 ? fmt::format("{} NaN  ", nans) : "", first,
                       count > most_shown ? ", ..." : "");
}

/// Such as "[3, 1].weight".
std::string place_text(const Array& array, const Field& field, std::size_t index) {
    Shape place = array.shape;
    std::size_t item = index / field.count;
    for (std::size_t axis = place.size(); axis-- > 0;) {
        place[axis] = item % array.shape[axis];
        item /= array.shape[axis];
    }
    return fmt::format("[{}]{}{}{}", listed(place), field.name.empty() ? "" : ".", field.name,
                       field.count > 1 ? fmt::format("[{}]", index % field.count) : "");
}

void require_comparable(std::string_view name, const Array& actual, const Array& reference) {
    const auto alike = [&](const Field& first, const Field& second) {
        return (first.kind == 'f') == (second.kind == 'f') &&
               actual.items() * first.count == reference.items() * second.count;
    };
    // A flat array may stand for any shape, but a transposed one is a mistake.
    const bool both_have_rows = actual.shape.size() > 1 && actual.shape.size() == reference.shape.size();
    if (!std::ranges::equal(actual.item.fields, reference.item.fields, alike) ||
        (both_have_rows && actual.shape.front() != reference.shape.front())) {
        reject("'{}' is {}, and cannot be compared with {}", name, actual.type_name(), reference.type_name());
    }
}

} // namespace

std::string summary(std::string_view name, const Array& array) {
    std::string text = fmt::format("{}: {}{}", name, array.type_name(), array.item.is_record() ? "\n" : "  ");
    for (const Field& field : array.item.fields) {
        text += array.item.is_record() ? fmt::format("  .{}: {}  ", field.name, field.type_name()) : "";
        text += field_summary(array, field);
    }
    return text;
}

std::string Differences::headline() const {
    return fmt::format("{} of {} values differ, by up to {:.6g}", count, compared, largest);
}

Differences differences(std::string_view name, const Array& actual, const Array& reference, Tolerance tolerance) {
    require_comparable(name, actual, reference);
    Differences found;
    for (std::size_t which = 0; which < actual.item.fields.size(); ++which) {
        const Field& field = actual.item.fields[which];
        const Field& other = reference.item.fields[which];
        for (std::size_t index = 0, count = actual.items() * field.count; index < count; ++index, ++found.compared) {
            const long double value = actual.number(field, index);
            const long double wanted = reference.number(other, index);
            if (value == wanted || (std::isnan(value) && std::isnan(wanted))) {
                continue;
            }
            const double gap = std::isnan(value - wanted) ? INFINITY : static_cast<double>(std::abs(value - wanted));
            if (field.kind == 'f' && std::isfinite(gap) &&
                gap <= tolerance.absolute + tolerance.relative * std::abs(wanted)) {
                continue;
            }
            found.largest = std::max(found.largest, gap);
            if (++found.count <= most_shown) {
                found.first += fmt::format("  {}{} is {}, not {}\n", name, place_text(actual, field, index),
                                           number_text(value, field), number_text(wanted, other));
            }
        }
    }
    return found;
}

} // namespace clbuf::cli
