#include "column_names.hpp"

namespace clbuf::mesh::detail {

namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// "PosX (mm)" gives pos, x and mm.
std::vector<std::string> words_of_name(std::string_view name) {
    const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    std::vector<std::string> words;
    char last = ' ';
    for (const char c : name) {
        const bool is_letter = is_lower(c) || is_upper(c);
        const bool goes_on = is_digit(c) ? is_digit(last) : is_upper(last) || (is_lower(last) && is_lower(c));
        if (is_letter || is_digit(c)) {
            (goes_on ? words.back() : words.emplace_back()) += lower_case({&c, 1});
        }
        last = c;
    }
    return words;
}

bool is_length_unit(std::string_view word) {
    return is_among(word, {"m", "cm", "mm", "um", "nm", "km", "in", "inch", "ft", "px"});
}

/// 4 for the axis's letter, 3 for that with a unit or the like, 2 for a surveyor's word, 1 for a longer name that holds
/// the letter, and otherwise 0.
int fit_to_axis(std::string_view name, std::size_t axis) {
    std::vector<std::string> words = words_of_name(name);
    const std::string letter(1, "xyz"[axis]);
    if (words == std::vector{letter}) {
        return 4;
    }
    // ParaView numbers the coordinates.
    if (words == std::vector<std::string>{"points", std::to_string(axis)}) {
        return 3;
    }
    std::erase_if(words, [](std::string_view word) {
        return is_length_unit(word) || is_among(word, {"pos", "position", "coord", "coordinate", "point", "location"});
    });
    if (words.size() == 1) {
        const std::string& word = words[0];
        const bool is_surveyed = axis == 0   ? is_among(word, {"e", "east", "easting"})
                                 : axis == 1 ? is_among(word, {"n", "north", "northing"})
                                             : is_among(word, {"h", "height", "elev", "elevation", "alt", "altitude"});
        const bool is_own = is_among(word, {letter, letter + "pos", letter + "coord", "pos" + letter});
        return is_own ? 3 : is_surveyed ? 2 : 0;
    }
    const auto is_other_quantity = [](std::string_view word) {
        return is_among(word, {"n", "normal", "norm", "d", "delta", "dev", "deviation", "error", "sigma", "std"});
    };
    return std::ranges::count(words, letter) > 0 && std::ranges::none_of(words, is_other_quantity) ? 1 : 0;
}

} // namespace

std::array<std::vector<std::size_t>, 3> columns_named_for_axes(const Cells& names) {
    std::array<std::vector<std::size_t>, 3> columns;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        int best = 1;
        for (std::size_t column = 0; column < names.size(); ++column) {
            const int fit = fit_to_axis(names[column], axis);
            if (fit > best) {
                columns[axis].clear();
                best = fit;
            }
            if (fit == best) {
                columns[axis].push_back(column);
            }
        }
    }
    return columns;
}

bool names_an_angle(const Cells& names) {
    return std::ranges::any_of(names, [](std::string_view name) {
        const std::vector<std::string> words = words_of_name(name);
        return !words.empty() && is_among(words[0], {"lat", "latitude", "lon", "lng", "longitude"});
    });
}

bool is_unit_or_filler(std::string_view cell) {
    const std::vector<std::string> words = words_of_name(cell);
    return words.empty() ? cell.empty() || cell == "-" : std::ranges::all_of(words, is_length_unit);
}

} // namespace clbuf::mesh::detail
