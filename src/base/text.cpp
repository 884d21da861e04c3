#include "base/text.hpp"

#include "os/os.hpp"

#include <array>
#include <charconv>
#include <sstream>

namespace clbuf::detail {

std::string byte_size(std::size_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto size = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; size >= 1024; size /= 1024) {
        ++unit;
    }
    return fmt::format("{:.4g} {}", size, units[unit]);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks(" \t\r\n\0", 5);
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string> split(const std::string& list, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(list);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(std::move(part));
    }
    return parts;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

std::optional<std::size_t> parse_number(std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::string> environment(const char* name) {
    const std::string value = os::variable(name);
    const std::string_view text = trimmed(value);
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

std::optional<bool> environment_flag(const char* name) {
    const auto value = environment(name);
    if (!value) {
        return std::nullopt;
    }
    const std::string word = lower_case(*value);
    const bool on = word == "1" || word == "true" || word == "on" || word == "yes";
    if (!on && word != "0" && word != "false" && word != "off" && word != "no") {
        fail("{} is '{}'; use 1 or 0", name, *value);
    }
    return on;
}

} // namespace clbuf::detail
