#include "kernel/private_memory.hpp"

#include "kernel/signature.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

namespace clbuf::detail {
namespace {

using ArrayBound = std::span<const std::string_view>;

/// What an array counts for when its length takes a compiler to work out.
constexpr double unknown_array_bytes = 64 * 1024;
/// What a value of a struct or a typedef counts for: the size of the largest built-in type.
constexpr double unknown_value_bytes = 128;

/// The most that an array's length can be, if it is made of numbers, macros that hold such, and plain arithmetic.
/// Any sum, difference or quotient is at most the product of its terms, once a 1 in a sum has been counted as 2.
std::optional<double> largest_value(ArrayBound tokens, const Macros& macros, int depth = 0) {
    const double least = std::ranges::count(tokens, "+") > 0 ? 2 : 1;
    double product = 1;
    std::string_view last;
    for (const std::string_view token : tokens) {
        const bool shifts = std::exchange(last, token) == "<";
        if (token.find_first_of("()+-*/<") == 0) {
            last = shifts && token == "(" ? "<" : token;
            continue;
        }
        const bool is_hexadecimal = token.starts_with("0x");
        std::uint64_t number = 0;
        const char* const digits = token.data() + (is_hexadecimal ? 2 : 0);
        const bool is_number =
            std::from_chars(digits, token.data() + token.size(), number, is_hexadecimal ? 16 : 10).ptr != digits;
        const std::vector<std::string_view> bodies = macros.bodies_of(token);
        if (!is_number && (bodies.empty() || depth == 4)) {
            return std::nullopt;
        }
        auto value = static_cast<double>(number);
        for (const std::string_view body : bodies) {
            const auto defined =
                largest_value(tokens_of(body.substr(body.starts_with('=') ? 1 : 0)), macros, depth + 1);
            if (!defined) {
                return std::nullopt;
            }
            value = std::max(value, *defined);
        }
        product *= shifts ? std::exp2(value) : std::max(value, least);
    }
    return product;
}

bool can_start_declaration(std::string_view word) {
    return !leading_word(word).empty() && word != "return" && word != "else" && word != "do" && word != "sizeof";
}

/// The bytes of an array of `type` whose bounds start at `bracket`.
double array_bytes(std::string_view type, Tokens::const_iterator bracket, Tokens::const_iterator end,
                   const Macros& macros) {
    const std::size_t known_size = built_in_type(type).size;
    double bytes = known_size != 0 ? static_cast<double>(known_size) : unknown_value_bytes;
    while (bracket != end && *bracket == "[") {
        const auto close = std::find(bracket, end, "]");
        const auto length = largest_value({bracket + 1, close}, macros);
        if (!length) {
            return std::max(bytes, unknown_array_bytes);
        }
        bytes *= *length;
        bracket = close == end ? end : close + 1;
    }
    return bytes;
}

/// Adds the size of each private array that the tokens declare. The words in `elsewhere` mark other memory.
void find_arrays(const Tokens& tokens, const Macros& macros, const Words& elsewhere, std::vector<double>& sizes) {
    std::string_view type; // of the declaration that is under way
    bool is_private = true;
    std::ptrdiff_t parentheses = 0;
    for (auto at = tokens.begin(); tokens.end() - at > 2; ++at) {
        parentheses = std::max<std::ptrdiff_t>(parentheses + (*at == "(" ? 1 : 0) - (*at == ")" ? 1 : 0), 0);
        if (*at == ";" || *at == "{") {
            type = *at == ";" ? "" : type;
            is_private = true;
            parentheses = 0;
        }
        is_private = is_private && !elsewhere.contains(*at);
        const bool starts = can_start_declaration(*at) && !leading_word(at[1]).empty();
        type = starts && parentheses == 0 ? *at : type;
        if (at[2] == "[" && is_private && parentheses == 0 && (starts || (*at == "," && !type.empty()))) {
            sizes.push_back(array_bytes(type, at + 2, tokens.end(), macros));
        }
    }
}

} // namespace

std::size_t estimate_private_memory(const Tokens& code, const Macros& macros) {
    const Words elsewhere = macros.leading_to({"local", "__local", "constant", "__constant", "global", "__global"});
    std::vector<double> sizes{0};
    find_arrays(code, macros, elsewhere, sizes);
    for (const std::string_view body : macros.all_bodies()) {
        find_arrays(tokens_of(body), macros, elsewhere, sizes);
    }
    // No one kernel of a large module has all of its arrays.
    const double total = std::min(std::accumulate(sizes.begin(), sizes.end(), 0.0), unknown_array_bytes);
    return static_cast<std::size_t>(std::clamp(std::ranges::max(sizes), total, 1e9));
}

} // namespace clbuf::detail
