#include "scanner.hpp"

#include "formats.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// The number without its sign, which may be a typographic minus.
std::string_view unsigned_part(std::string_view number) {
    constexpr std::string_view minus_sign = "\xe2\x88\x92";
    return number.substr(number.starts_with('-') || number.starts_with('+') ? 1
                         : number.starts_with(minus_sign)                   ? 3
                                                                            : 0);
}

/// Whether this is how old Windows runtimes print a number that is not finite, such as -1.#IND00.
bool is_windows_non_finite(std::string_view number) {
    constexpr std::string_view spellings[] = {"1.#inf", "1.#ind", "1.#qnan", "1.#snan"};
    return std::any_of(std::begin(spellings), std::end(spellings),
                       [&](std::string_view start) { return is_keyword(number.substr(0, start.size()), start); });
}

} // namespace

bool could_be_thousands(std::string_view number) {
    number = unsigned_part(number);
    const std::size_t comma = number.find(',');
    return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4;
}

std::string unclear_comma(std::string_view number) {
    return fmt::format("{} may have a decimal comma or a thousands separator: save the file with decimal points",
                       quote(number));
}

std::optional<double> real_in(std::string_view word) {
    const std::string_view digits = unsigned_part(word);
    std::array<char, 400> plain{};
    if (digits.size() > plain.size() || digits.ends_with(',') || digits.starts_with('-')) {
        return std::nullopt;
    }
    char* const end = std::transform(digits.begin(), digits.end(), plain.data(), [](char c) {
        return c == ',' ? '.' : c == 'd' || c == 'D' ? 'e' : c;
    });
    double value = 0;
    if (const auto [next, error] = std::from_chars(plain.data(), end, value); error == std::errc{} && next == end) {
        return digits.size() == word.size() || word[0] == '+' ? value : -value;
    }
    return is_windows_non_finite(digits) ? std::optional(std::nan("")) : std::nullopt;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(text, lower.begin(),
                           [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
    return lower;
}

std::string quote(std::string_view word) {
    constexpr std::size_t longest = 40;
    std::string text = "'";
    for (const unsigned char byte : word.substr(0, longest)) {
        text += byte >= ' ' && byte <= '~' ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
    }
    return text + (word.size() > longest ? "...'" : "'");
}

std::size_t Scanner::count() {
    const std::int64_t value = integer();
    if (value < 0) {
        fail(fmt::format("the count {} is negative", value));
    }
    return static_cast<std::size_t>(value);
}

void Scanner::expect_no_more_data() {
    if (more() && std::string_view("+-.0123456789").find(*at_) != std::string_view::npos) {
        fail("the file holds more data than its header declares");
    }
}

void Scanner::fail_at(std::size_t position, std::string_view message) const {
    const std::string_view before(begin_, position);
    const char line_end = before.find('\n') != std::string_view::npos ? '\n' : '\r';
    throw FormatError(fmt::format("line {}: {}", std::count(before.begin(), before.end(), line_end) + 1, message));
}

void Scanner::fail_expecting(std::string_view expected, std::string_view found) const {
    if (found.empty()) {
        fail(fmt::format("expected {}, but the {} ends", expected, at_ == end_ ? "file" : "line"));
    }
    fail(fmt::format("expected {}, but found {}", expected, quote(found)));
}

// From a backslash that ends its line, moves to the last character of the line end.
bool Scanner::skip_continuation() {
    const char* next = std::find_if(at_ + 1, end_, [](char c) { return c != ' ' && c != '\t'; });
    if (next == end_ || !is_line_end(*next)) {
        return false;
    }
    while (*next == '\r' && next + 1 != end_ && is_line_end(next[1])) {
        ++next;
    }
    at_ = next;
    return true;
}

// What from_chars leaves: another spelling, or a fault.
double Scanner::unusual_real() {
    const std::string_view number = word();
    const std::optional<double> value = real_in(number);
    if (!value) {
        fail_expecting("a number", number);
    }
    if (!has_decimal_commas_ && could_be_thousands(number)) {
        fail(unclear_comma(number));
    }
    has_decimal_commas_ = has_decimal_commas_ || number.find(',') != std::string_view::npos;
    return *value;
}

} // namespace clbuf::mesh::detail
