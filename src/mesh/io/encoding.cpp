#include "encoding.hpp"

#include "../geometry/host_memory.hpp"
#include "formats.hpp"

#include <spdlog/fmt/fmt.h>

#include <locale>

namespace clbuf::mesh::detail {

namespace {

/// The bytes start with a byte-order mark.
std::string from_utf16(std::string_view bytes) {
    const std::size_t count = bytes.size() / 2 - 1;
    const MemoryClaim claim(5 * count);
    const std::size_t high = bytes.front() == '\xfe' ? 0 : 1;
    std::u16string units(count, 0);
    for (std::size_t index = 0; index < count; ++index) {
        const auto* const pair = reinterpret_cast<const unsigned char*>(&bytes[2 + 2 * index]);
        units[index] = static_cast<char16_t>(pair[high] << 8 | pair[1 - high]);
    }
    std::string text(3 * count, '\0');
    auto* const start = reinterpret_cast<char8_t*>(text.data());
    std::mbstate_t state{};
    const char16_t* read = nullptr;
    char8_t* written = nullptr;
    std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .out(state, units.data(), units.data() + count, read, start, start + text.size(), written);
    if (const std::size_t offset = 2 + 2 * (read - units.data()); offset != bytes.size()) {
        throw FormatError(fmt::format("offset {}: the text is not valid UTF-16", offset));
    }
    text.resize(written - start);
    return text;
}

} // namespace

std::optional<std::string_view> marked_text(FileBytes& file, std::string& buffer) {
    const std::string_view start = file.part(0, 3, buffer);
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
        buffer = from_utf16(file.whole());
        return buffer;
    }
    return start == "\xef\xbb\xbf" ? std::optional(file.whole().substr(3)) : std::nullopt;
}

} // namespace clbuf::mesh::detail
