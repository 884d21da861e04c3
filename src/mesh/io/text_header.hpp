#pragma once

// For files whose header is text and whose data may be binary.

#include "formats.hpp"
#include "scanner.hpp"

namespace clbuf::mesh::detail {

/// The first data byte may itself be a line feed, so it follows a carriage return only in a header that has others.
inline std::size_t binary_data_start(std::string_view file, std::size_t line_end) {
    const bool has_line_feeds = file.find('\n') < line_end;
    return std::min(file.size(), line_end + (has_line_feeds && file.substr(line_end, 2) == "\r\n" ? 2 : 1));
}

/// The start of the file if that holds a header and a little more, or else all of it.
template <class ReadHeader>
std::string_view head_of(FileBytes& file, std::string& buffer, ReadHeader read_header) {
    const std::string_view start = file.part(0, std::size_t{16} << 10, buffer);
    try {
        Scanner text(start);
        read_header(text);
        return text.remaining() > 2 ? start : file.whole();
    } catch (const FormatError&) {
        return file.whole();
    }
}

} // namespace clbuf::mesh::detail
