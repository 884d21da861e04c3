#include "chunks.hpp"
#include "formats.hpp"
#include "soup.hpp"

namespace clbuf::mesh::detail {

namespace {

/// Reads and numbers positions. It knows the lines that it has read lately: a corner comes up about six times, mostly
/// close together.
class CornerReader {
public:
    explicit CornerReader(const Scanner& text) : positions_(text.remaining() / typical_facet_size) {}

    std::uint32_t read(Scanner& text) {
        constexpr std::size_t longest_line = 128;
        const std::string_view ahead = text.ahead(longest_line);
        const std::string_view line = ahead.substr(0, ahead.find('\n') + 1);
        Known& known = known_[std::hash<std::string_view>()(line) % places];
        if (!line.empty() && known.line == line) {
            text.skip(known.length);
            return known.number;
        }
        const std::size_t start = text.offset();
        const std::uint32_t number = positions_.number(bits_of(text.point()));
        if (const std::size_t length = text.offset() - start; length < line.size()) {
            known = {line, static_cast<std::uint32_t>(length), number};
        }
        return number;
    }

    const std::vector<PointBits>& positions() const { return positions_.keys; }

private:
    static constexpr std::size_t typical_facet_size = 200;
    static constexpr std::size_t places = 2048;

    struct Known {
        std::string_view line;
        std::uint32_t length = 0; ///< Of the part that holds the point.
        std::uint32_t number = 0;
    };

    Numbering<PointBits> positions_;
    std::vector<Known> known_{places};
};

/// Reads from after the word 'facet' to after 'endloop'.
void read_text_facet(Scanner& text, CornerReader& reader, Soup& soup) {
    const auto next_word = [&] {
        text.more();
        return text.word();
    };
    // The normal is not read as numbers, since a facet without area gets anything from 'nan' to '-1.#IND'.
    constexpr int words_before_corners = 6;
    std::string_view word = next_word();
    for (int passed = 0; passed < words_before_corners && !is_keyword(word, "vertex"); ++passed) {
        word = next_word();
    }
    std::uint32_t corners = 0;
    for (; is_keyword(word, "vertex"); word = next_word(), ++corners) {
        soup.corners.push_back(reader.read(text));
    }
    if (corners < 3 || !(is_keyword(word, "endloop") || is_keyword(word, "end"))) {
        text.fail_expecting(corners < 3 ? "'vertex'" : "'endloop'", word);
    }
    soup.face_sizes.push_back(corners);
    if (is_keyword(word, "end")) {
        text.word();
    }
}

Soup read_text_facets(Scanner text, bool is_last_chunk) {
    Soup soup;
    CornerReader reader(text);
    bool is_complete = false;
    while (text.more()) {
        const std::string_view word = text.word();
        is_complete =
            is_keyword(word.substr(0, 8), "endsolid") || (is_keyword(word, "end") && is_keyword(text.word(), "solid"));
        if (is_keyword(word, "facet")) {
            read_text_facet(text, reader, soup);
        } else if (is_complete || is_keyword(word.substr(0, 5), "solid") || is_keyword(word, "color")) {
            text.skip_line();
        } else if (!is_keyword(word, "endfacet") && !is_keyword(word, "end")) {
            text.fail_expecting("'solid', 'facet' or 'endsolid'", word);
        }
    }
    if (is_last_chunk && !is_complete) {
        text.fail("'endsolid' is missing: the file is truncated");
    }
    soup.positions = reader.positions();
    return soup;
}

} // namespace

Mesh parse_text_stl(FileBytes& file) {
    const Scanner text(file.whole());
    return join_soups(read_chunks_or_whole(cut_text(text, "facet"), text, [](const std::vector<Scanner>& chunks) {
        std::vector<Soup> soups(chunks.size());
        for_each_chunk(chunks.size(), [&](std::size_t chunk) {
            soups[chunk] = read_text_facets(chunks[chunk], chunk + 1 == chunks.size());
        });
        return soups;
    }));
}

} // namespace clbuf::mesh::detail
