#include "chunks.hpp"

namespace clbuf::mesh::detail {

namespace {

/// The size of the first chunk of `text`.
std::size_t first_chunk_size(std::string_view text, std::string_view keyword) {
    std::size_t line_end = text.find('\n', file_chunk_size);
    for (; line_end != std::string_view::npos; line_end = text.find('\n', line_end + 1)) {
        const std::size_t last = text.find_last_not_of(" \t\r", line_end - 1);
        const bool is_continued = last != std::string_view::npos && text[last] == '\\';
        const std::string_view next_line_start = text.substr(line_end + 1, 64);
        if (!is_continued && (keyword.empty() || is_keyword(Scanner(next_line_start).word(), keyword))) {
            return line_end + 1;
        }
    }
    return text.size();
}

} // namespace

std::vector<Scanner> cut_text(Scanner text, std::string_view keyword) {
    std::vector<Scanner> chunks;
    while (text.remaining() > 0) {
        chunks.push_back(text.take(first_chunk_size(text.ahead(text.remaining()), keyword)));
    }
    return chunks;
}

std::vector<RecordChunk<Scanner>> cut_rows(const Scanner& text, std::size_t record_count) {
    const std::vector<Scanner> parts = cut_text(text);
    // The last chunk must hold all the records that are left, so its rows need no counting.
    std::vector<std::size_t> row_counts(parts.size(), record_count);
    for_each_chunk(std::max<std::size_t>(parts.size(), 1) - 1, [&](std::size_t chunk) {
        std::size_t rows = 0;
        for (Scanner part = parts[chunk]; part.more(); part.skip_line()) {
            ++rows;
        }
        row_counts[chunk] = rows;
    });
    std::vector<RecordChunk<Scanner>> chunks;
    Records rows;
    for (std::size_t chunk = 0; chunk < parts.size(); ++chunk) {
        rows = Records{rows.end, rows.end + row_counts[chunk]}.within({0, record_count});
        chunks.push_back({parts[chunk], rows});
    }
    return chunks;
}

} // namespace clbuf::mesh::detail
