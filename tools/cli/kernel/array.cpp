#include "array.hpp"

#include <cmath>
#include <cstring>

namespace clbuf::cli {
namespace {

float from_half(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    const float size = exponent == 0   ? std::ldexp(fraction, -24)
                       : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return bits >> 15 != 0 ? -size : size;
}

} // namespace

std::string Field::type_name() const {
    return fmt::format("{}{}", kind == 'f' ? "float" : kind == 'i' ? "int" : "uint", 8 * size);
}

Layout Layout::number(char kind, std::size_t size) {
    return {fmt::format("'{}{}{}'", size == 1 ? '|' : '<', kind, size), size, {{.kind = kind, .size = size}}};
}

Layout Layout::opaque(std::size_t size) {
    return {fmt::format("'|V{}'", size), size, {{.count = size}}};
}

std::string Layout::type_name() const {
    if (is_record()) {
        return fmt::format("{}-byte record", size);
    }
    const Field& field = fields.front();
    return field.count == 1 ? field.type_name() : fmt::format("({} x {})", field.count, field.type_name());
}

std::size_t volume(std::span<const std::size_t> shape, std::size_t item_size) {
    std::size_t total = item_size;
    for (const std::size_t length : shape) {
        if (length != 0 && total > SIZE_MAX / length) {
            reject("the shape ({}) is too large", listed(shape));
        }
        total *= length;
    }
    return total;
}

std::string listed(std::span<const std::size_t> numbers, std::string_view separator) {
    std::string text;
    for (const std::size_t number : numbers) {
        text += fmt::format("{}{}", text.empty() ? "" : separator, number);
    }
    return text;
}

long double Array::number(const Field& field, std::size_t index) const {
    const std::size_t at =
        field.count == 1 ? index * item.size : index / field.count * item.size + index % field.count * field.size;
    const bool is_half = field.kind == 'f' && field.size == 2;
    long double result = 0;
    with_number_type(is_half ? 'u' : field.kind, field.size, [&](auto value) {
        std::memcpy(&value, &bytes[at + field.offset], sizeof value);
        result = value;
    });
    return is_half ? from_half(static_cast<std::uint16_t>(result)) : result;
}

} // namespace clbuf::cli
