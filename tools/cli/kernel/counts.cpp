#include "counts.hpp"

#include "../messages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace clbuf::cli {
namespace {

/// A recursive-descent parser, with one function for each level of precedence.
class CountParser {
public:
    CountParser(std::string_view text, const std::function<std::size_t(std::string_view)>& value_of)
        : whole_(text), rest_(text), value_of_(value_of) {}

    std::size_t parse() {
        require(std::ranges::count(whole_, '(') <= most_brackets);
        const std::size_t value = sum();
        require(rest_.empty());
        return value;
    }

private:
    static constexpr int most_brackets = 100;
    static constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();

    void require(bool holds) const {
        if (!holds) {
            reject<UsageError>("'{}' is not a count", whole_);
        }
    }

    /// Takes the next character if it is one of `signs`, and otherwise returns zero.
    char take(std::string_view signs) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        const char sign = !rest_.empty() && signs.find(rest_.front()) != std::string_view::npos ? rest_.front() : '\0';
        rest_.remove_prefix(sign != 0 ? 1 : 0);
        return sign;
    }

    std::size_t sum() {
        take("+");
        std::size_t value = product();
        while (const char sign = take("+-")) {
            const std::size_t other = product();
            require(sign == '+' ? other <= largest - value : other <= value);
            value = sign == '+' ? value + other : value - other;
        }
        return value;
    }

    std::size_t product() {
        std::size_t value = term();
        while (const char sign = take("*/")) {
            const std::size_t other = term();
            require(other == 0 ? sign == '*' : sign == '/' || value <= largest / other);
            value = sign == '*' ? value * other : value / other + (value % other != 0 ? 1 : 0);
        }
        return value;
    }

    std::size_t term() {
        if (take("(") != 0) {
            const std::size_t value = sum();
            require(take(")") != 0);
            return value;
        }
        constexpr std::string_view ends = "+-*/() ";
        std::size_t end = std::min(rest_.find_first_of(ends), rest_.size());
        // The sign in 1e+06 belongs to the number.
        if (const std::size_t letter = rest_.find_first_not_of("0123456789.");
            letter > 0 && letter < end && letter + 1 == end && (rest_[letter] == 'e' || rest_[letter] == 'E')) {
            end = std::min(rest_.find_first_of(ends, end + 1), rest_.size());
        }
        require(end > 0);
        return value_of_(std::exchange(rest_, rest_.substr(end)).substr(0, end));
    }

    std::string_view whole_;
    std::string_view rest_;
    const std::function<std::size_t(std::string_view)>& value_of_;
};

} // namespace

std::size_t evaluate_count(std::string_view text, const std::function<std::size_t(std::string_view)>& value_of) {
    return CountParser(text, value_of).parse();
}

} // namespace clbuf::cli
