#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace clbuf::mesh::detail {

/// Whether `word` is the lower-case `keyword`, in any letter case.
[[gnu::always_inline]] inline bool is_keyword(std::string_view word, std::string_view keyword) {
    const auto same = [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; };
    return word == keyword || std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(), same);
}

/// The text with its ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

/// A piece of a file, shortened and escaped for an error message.
std::string quote(std::string_view word);

/// The number that a word spells, also with a plus sign, a typographic minus, a decimal comma, Fortran's exponent
/// letter or Windows' NaN.
std::optional<double> real_in(std::string_view word);

/// Whether the comma in a number such as 1,234 could also separate thousands.
bool could_be_thousands(std::string_view number);

/// The message for a file in which nothing tells.
std::string unclear_comma(std::string_view number);

/// Reads the words and numbers of every text format, so that all accept the same line ends (LF, CRLF, CR), blanks,
/// `#` comments, `\` continuation lines and spellings of numbers.
class Scanner {
public:
    explicit Scanner(std::string_view text) : begin_(text.data()), at_(begin_), end_(begin_ + text.size()) {}

    /// Moves to the next word of this line. False if there is none.
    [[gnu::always_inline]] bool more_on_line() {
        pass_while([](const char* at) { return *at == ' '; });
        for (; at_ != end_; ++at_) {
            if (!is_delimiter(*at_)) {
                return true;
            }
            if (is_line_end(*at_) || *at_ == '#') {
                return false;
            }
            if (*at_ == '\\' && !skip_continuation()) {
                return true;
            }
        }
        return false;
    }

    /// Moves to the next word, on whichever line. False at the end of the file.
    [[gnu::always_inline]] bool more() {
        while (!more_on_line()) {
            skip_line();
            if (at_ == end_) {
                return false;
            }
            ++at_;
        }
        return true;
    }

    /// Moves to the end of this line, and returns what it passed.
    [[gnu::always_inline]] std::string_view skip_line() {
        const char* first = at_;
        // The library's search is the fastest, but takes one character, so a file without it must not be searched
        // whole.
        while (at_ != end_ && !is_line_end(*at_)) {
            std::string_view rest = ahead(256);
            rest = rest.substr(0, rest.find('\n'));
            at_ += std::min(rest.size(), rest.find('\r'));
        }
        return {first, at_};
    }

    /// Up to this many characters from here on.
    std::string_view ahead(std::size_t most) const { return {at_, std::min(most, remaining())}; }

    /// Passes characters that are known to be there.
    void skip(std::size_t characters) { at_ += characters; }

    /// The same, and returns a scanner of just those, which still counts lines from the start of the file.
    Scanner take(std::size_t characters) {
        Scanner part = *this;
        part.end_ = at_ += characters;
        return part;
    }

    /// Passes what is left of the current word.
    [[gnu::always_inline]] std::string_view rest_of_word() {
        return pass_while([this](const char* at) { return !ends_word(at); });
    }

    /// The next word of this line, or nothing.
    [[gnu::always_inline]] std::string_view word() {
        if (!more_on_line()) {
            return {};
        }
        const char* first = at_++;
        return {first, 1 + rest_of_word().size()};
    }

    /// The next word of this line, as a number, which may be NaN or infinite.
    double real() {
        more_on_line();
        double value = 0;
        const auto [next, error] = std::from_chars(at_, end_, value);
        if (error != std::errc{} || !ends_word(next)) [[unlikely]] {
            return unusual_real();
        }
        at_ = next;
        return value;
    }

    Point point() { return {real(), real(), real()}; }

    /// The next word of this line, as a whole number. It may also end at `separator`.
    [[gnu::always_inline]] std::int64_t integer(char separator = ' ') {
        if (more_on_line() && *at_ == '+') {
            ++at_;
        }
        std::int64_t value = 0;
        const auto [next, error] = std::from_chars(at_, end_, value);
        if (error != std::errc{} || !(ends_word(next) || *next == separator)) [[unlikely]] {
            fail_expecting("a whole number", word());
        }
        at_ = next;
        return value;
    }

    /// The next word of this line, as a whole number that is not negative.
    std::size_t count();

    /// Fails if numbers follow the last record that a header declared.
    void expect_no_more_data();

    std::size_t offset() const { return at_ - begin_; }
    std::size_t remaining() const { return end_ - at_; }

    /// Each throws a `FormatError` that names the line.
    [[noreturn]] void fail(std::string_view message) const { fail_at(offset(), message); }
    [[noreturn]] void fail_at(std::size_t position, std::string_view message) const;
    [[noreturn]] void fail_expecting(std::string_view expected, std::string_view found) const;

private:
    static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

    static bool is_delimiter(char c) {
        static constexpr auto table = [] {
            std::array<bool, 256> delimiters{};
            for (const unsigned char delimiter : std::string_view(" \t\v\f\x1a\r\n#\\")) {
                delimiters[delimiter] = true;
            }
            return delimiters;
        }();
        return table[static_cast<unsigned char>(c)];
    }

    bool ends_word(const char* next) const {
        // Old Windows runtimes print NaN as 1.#QNAN, which is not the number 1 and a comment.
        return next == end_ || (is_delimiter(*next) && (*next != '#' || next[-1] != '.'));
    }

    // The local pointer stays in a register, where a member might alias the characters.
    template <class Predicate>
    [[gnu::always_inline]] std::string_view pass_while(Predicate passes) {
        const char* last = at_;
        while (last != end_ && passes(last)) {
            ++last;
        }
        return {std::exchange(at_, last), last};
    }

    bool skip_continuation();
    double unusual_real();

    const char* begin_;
    const char* at_;
    const char* end_;
    bool has_decimal_commas_ = false;
};

} // namespace clbuf::mesh::detail
