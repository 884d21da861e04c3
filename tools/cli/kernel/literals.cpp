#include "literals.hpp"

#include "../messages.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

namespace clbuf::cli {
namespace {

template <class T, class... Base>
std::optional<T> whole_text_as(std::string_view text, Base... base) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class T>
std::optional<T> parse_as(std::string_view text) {
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    if constexpr (std::is_floating_point_v<T>) {
        const auto value = whole_text_as<T>(text);
        return value || !text.ends_with('f') ? value : whole_text_as<T>(text.substr(0, text.size() - 1));
    } else if (text.starts_with("0x")) {
        return whole_text_as<T>(text.substr(2), 16);
    } else if (const auto value = whole_text_as<T>(text)) {
        return value;
    } else {
        // Such as 1e6, as far as a double is exact.
        const double real = whole_text_as<double>(text).value_or(NAN);
        const bool is_whole = std::abs(real) < 0x1p53 && real == std::floor(real);
        return is_whole ? whole_text_as<T>(std::to_string(static_cast<std::int64_t>(real))) : std::nullopt;
    }
}

std::string_view without(std::string_view text, std::string_view around) {
    text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
    return text.substr(0, text.find_last_not_of(around) + 1);
}

} // namespace

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find_first_of(separators);
        parts.push_back(without(text.substr(0, end), " "));
    }
    return parts;
}

std::size_t parse_count(std::string_view text) {
    const auto count = parse_as<std::size_t>(text);
    if (!count) {
        reject<UsageError>("'{}' is not a count", text);
    }
    return *count;
}

Array parse_numbers(std::string_view text, const Layout& type) {
    const std::vector<std::string_view> parts = split_at(without(text, " ()[]"), ",");
    Array array{type, {parts.size()}};
    const Field& field = type.fields.front();
    for (const std::string_view part : parts) {
        with_number_type(field.kind, field.size, [&](auto zero) {
            const auto value = parse_as<decltype(zero)>(part);
            if (!value) {
                reject<UsageError>("'{}' is not a number that fits in {}", part, field.type_name());
            }
            array.bytes.append(reinterpret_cast<const char*>(&*value), sizeof zero);
        });
    }
    return array;
}

} // namespace clbuf::cli
