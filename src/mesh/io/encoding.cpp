#include "encoding.hpp"

#include "../geometry/host_memory.hpp"
#include "formats.hpp"

#include <iconv.h>
#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

std::string from_utf16(std::string_view bytes) {
    const MemoryClaim claim(bytes.size() / 2 * 3);
    std::string text(bytes.size() / 2 * 3, '\0');
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw FormatError("this system cannot convert UTF-16: save the file as UTF-8");
    }
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left != 0) {
        throw FormatError(fmt::format("offset {}: the text is not valid UTF-16", bytes.size() - in_left));
    }
    text.resize(text.size() - out_left);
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
