#pragma once

// Cuts a file into chunks, which threads read at once. Where they are cut never depends on the number of threads.

#include "formats.hpp"
#include "scanner.hpp"

#include <clbuf/mesh/threads.hpp>

#include <vector>

namespace clbuf::mesh::detail {

/// Small enough to stay in a core's cache, and to share a file of a few megabytes evenly.
constexpr std::size_t file_chunk_size = std::size_t{256} << 10;

/// Calls `work(chunk)` for each of `count` chunks, on several threads.
template <class Work>
void for_each_chunk(std::size_t count, Work work) {
    parallel_for(count, 1, [&](std::size_t chunk, std::size_t /*end*/) { work(chunk); });
}

/// The records from `begin` up to `end`, by their numbers in the file.
struct Records {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - begin; }

    Records within(Records other) const {
        return {std::clamp(begin, other.begin, other.end), std::clamp(end, other.begin, other.end)};
    }
};

/// A part of a file, and the records that it should hold.
template <class Source>
struct RecordChunk {
    Source source;
    Records records;
};

/// Cuts the rest of a text between lines or, given a keyword, before lines that start with it.
std::vector<Scanner> cut_text(Scanner text, std::string_view keyword = {});

/// Cuts the rest of a text that should hold `record_count` records, one on each line.
std::vector<RecordChunk<Scanner>> cut_rows(const Scanner& text, std::size_t record_count);

/// Returns `read(chunks)`. A cut is a guess, and a chunk knows nothing of what came before it, such as a record that
/// spans lines or a first decimal comma. So if any chunk fails, reading the file as one chunk decides what is wrong.
template <class Chunk, class Read>
auto read_chunks_or_whole(const std::vector<Chunk>& chunks, const Chunk& whole, Read read) {
    try {
        if (chunks.size() > 1) {
            return read(chunks);
        }
    } catch (const FormatError&) { // NOLINT(bugprone-empty-catch)
    }
    return read(std::vector{whole});
}

} // namespace clbuf::mesh::detail
