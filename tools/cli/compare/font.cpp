#include "font.hpp"

#include "glyphs.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <string>

namespace clbuf::cli {

namespace {

constexpr double letter_gap = 2.7;

/// Bytes that are not UTF-8 give some number too, so they are drawn as boxes.
std::u32string code_points(std::string_view text) {
    std::u32string points;
    int awaited = 0;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const int ones = std::countl_one(byte);
        if (ones == 1 && awaited > 0) {
            points.back() = points.back() << 6 | (byte & 0x3fU);
            --awaited;
        } else {
            points.push_back(ones == 1 ? byte : byte & 0x7fU >> ones);
            awaited = std::clamp(ones - 1, 0, 3);
        }
    }
    return points;
}

/// A character as the font has it, with no lines if it has none.
Lettering plain_glyph(char32_t character) {
    Lettering glyph;
    for (const glyphs::Stroke& s : glyphs::strokes) {
        if (s.character == character && s.from_degrees == s.to_degrees) {
            glyph.lines.push_back({{s.x, s.y}, {s.a, s.b}});
        } else if (s.character == character) {
            constexpr int pieces = 24;
            const auto point = [&](int piece) {
                const double degrees = std::lerp(s.from_degrees, s.to_degrees, 1.0 * piece / pieces);
                const double angle = degrees * std::numbers::pi / 180;
                return std::array{s.x + s.a * std::cos(angle), s.y + s.b * std::sin(angle)};
            };
            for (int piece = 0; piece < pieces; ++piece) {
                glyph.lines.push_back({point(piece), point(piece + 1)});
            }
        }
    }
    for (const Lettering::Line& line : glyph.lines) {
        glyph.width = std::max({glyph.width, line.from[0], line.to[0]});
    }
    return glyph;
}

void overlay(Lettering& onto, const Lettering& part, double x, double y, double size = 1) {
    for (const auto& [from, to, weight] : part.lines) {
        onto.lines.push_back(
            {{x + size * from[0], y + size * from[1]}, {x + size * to[0], y + size * to[1]}, size * weight});
    }
}

bool is_accent(char32_t character) {
    return std::ranges::count(glyphs::accented, character, &glyphs::Accented::accent) > 0;
}

Lettering with_accent(char32_t letter, char32_t accent) {
    const Lettering mark = plain_glyph(accent);
    const bool is_above = mark.lines.front().from[1] > 0;
    Lettering glyph = plain_glyph(is_above && letter == 'i' ? U'ı' : letter);
    const bool is_tall = (letter >= 'A' && letter <= 'Z') || std::u32string_view(U"dhlt").find(letter) < 4;
    overlay(glyph, mark, glyph.width / 2, is_above && is_tall ? 2.8 : 0);
    return glyph;
}

/// The character's number in hexadecimal, in two rows within a frame.
Lettering numbered_box(char32_t character) {
    const std::string digits = fmt::format("{:0{}X}", std::uint32_t{character}, character > 0xffff ? 6 : 4);
    const std::size_t columns = (digits.size() + 1) / 2;
    const double width = 5.2 * static_cast<double>(columns) + 2;
    Lettering box{{{{0, -3}, {width, -3}, 0.5},
                   {{width, -3}, {width, 13}, 0.5},
                   {{width, 13}, {0, 13}, 0.5},
                   {{0, 13}, {0, -3}, 0.5}},
                  width};
    for (std::size_t i = 0; i < digits.size(); ++i) {
        overlay(box, plain_glyph(static_cast<char32_t>(digits[i])), 1.6 + 5.2 * static_cast<double>(i % columns),
                i < columns ? 5.9 : -1.4, 0.55);
    }
    return box;
}

Lettering glyph_of(char32_t character) {
    if (character == ' ') {
        return {.width = 2.4};
    }
    for (const auto& [accent, letters, plain] : glyphs::accented) {
        if (const std::size_t at = letters.find(character); at != std::u32string_view::npos) {
            return with_accent(static_cast<char32_t>(plain[at]), accent);
        }
    }
    Lettering glyph = plain_glyph(character);
    return glyph.lines.empty() || is_accent(character) ? numbered_box(character) : glyph;
}

} // namespace

Lettering lettering(std::string_view text, double widest) {
    const std::u32string characters = code_points(text);
    std::vector<Lettering> row;
    double width = -letter_gap;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        // Some file systems store an accent as a character of its own, after its letter.
        const bool has_accent = characters[i] >= 'A' && characters[i] <= 'z' && is_accent(characters[i + 1]);
        row.push_back(has_accent ? with_accent(characters[i], characters[i + 1]) : glyph_of(characters[i]));
        i += has_accent ? 1 : 0;
        width += row.back().width + letter_gap;
    }
    if (width > widest) {
        const Lettering ellipsis = plain_glyph(U'…');
        const auto middle = [&] { return row.begin() + std::ssize(row) / 2; };
        for (width += ellipsis.width + letter_gap; width > widest && !row.empty(); row.erase(middle())) {
            width -= middle()->width + letter_gap;
        }
        row.insert(row.begin() + (std::ssize(row) + 1) / 2, ellipsis);
    }
    Lettering line;
    for (const Lettering& glyph : row) {
        const double x = &glyph == row.data() ? 0 : line.width + letter_gap;
        overlay(line, glyph, x, 0);
        line.width = x + glyph.width;
    }
    return line;
}

} // namespace clbuf::cli
