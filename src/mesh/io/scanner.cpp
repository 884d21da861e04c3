#include "scanner.hpp"

#include "formats.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

/// Whether the comma in a number such as 1,234 could also separate thousands.
bool could_be_thousands(std::string_view number) {
    number.remove_prefix(number.starts_with('-') ? 1 : 0);
    const std::size_t comma = number.find(',');
    return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4;
}

/// Whether this is how old Windows runtimes print a number that is not finite, such as -1.#IND00.
bool is_windows_non_finite(std::string_view number) {
    number.remove_prefix(number.starts_with('-') ? 1 : 0);
    constexpr std::string_view spellings[] = {"1.#inf", "1.#ind", "1.#qnan", "1.#snan"};
    return std::any_of(std::begin(spellings), std::end(spellings),
                       [&](std::string_view start) { return is_keyword(number.substr(0, start.size()), start); });
}

} // namespace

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

// What from_chars leaves: a plus sign, a decimal comma, Fortran's exponent letter, Windows' NaN, or a fault.
double Scanner::unusual_real() {
    const std::string_view original = word();
    std::string number(original.substr(original.starts_with('+') ? 1 : 0));
    if (is_windows_non_finite(number)) {
        return std::nan("");
    }
    const std::size_t comma = number.find(',');
    const bool is_ambiguous = comma != std::string::npos && !has_decimal_commas_ && could_be_thousands(number);
    if (comma != std::string::npos && comma + 1 < number.size()) {
        number[comma] = '.';
        has_decimal_commas_ = true;
    }
    std::replace_if(
        number.begin(), number.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');

    double value = 0;
    const auto [next, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    if (error != std::errc{} || next != number.data() + number.size()) {
        fail_expecting("a number", original);
    }
    if (is_ambiguous) {
        fail(fmt::format("{} may have a decimal comma or a thousands separator: save the file with decimal points",
                         quote(original)));
    }
    return value;
}

} // namespace clbuf::mesh::detail
