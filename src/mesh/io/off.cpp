#include "chunks.hpp"
#include "formats.hpp"
#include "mesh_builder.hpp"

#include <spdlog/fmt/fmt.h>

#include <atomic>

namespace clbuf::mesh::detail {

namespace {

/// Passes the optional keyword [ST][C][N]OFF, to which the first count may be glued.
void skip_off_keyword(Scanner& text) {
    text.more();
    const std::string_view word = Scanner(text).word();
    const std::size_t start = word.find_first_not_of("STCNstcn");
    if (start != std::string_view::npos && is_keyword(word.substr(start, 3), "off") && word != "nOFF") {
        text.skip(start + 3);
    } else if (word.find_first_not_of("0123456789") != std::string_view::npos) {
        text.fail_expecting("the keyword of a three-dimensional OFF file", word);
    }
    if (is_keyword(Scanner(text).word(), "binary")) {
        text.fail("binary OFF is not supported: save the file as text");
    }
}

/// Returns whether any row goes on, with colours or normals.
bool read_off_chunk(RecordChunk<Scanner> chunk, MeshBuilder& mesh, FaceList& faces) {
    Scanner& text = chunk.source;
    std::vector<std::uint32_t> corners;
    bool has_extras = false;
    for (std::size_t record = chunk.records.begin; record < chunk.records.end; ++record) {
        text.more();
        if (record < mesh.vertex_count()) {
            mesh.set_vertex(record, text.point());
        } else {
            corners.clear();
            for (std::size_t left = text.count(); left > 0; --left) {
                corners.push_back(checked_index(text.integer(), mesh.vertex_count(), text));
            }
            faces.add_polygon(corners);
        }
        has_extras = has_extras || text.more_on_line();
        text.skip_line();
    }
    text.expect_no_more_data();
    return has_extras;
}

} // namespace

MeshFile parse_off(FileBytes& file) {
    Scanner text(file.whole());
    skip_off_keyword(text);
    text.more();
    const std::size_t vertex_count = text.count();
    const std::size_t face_count = text.count();
    text.skip_line();
    if (vertex_count > text.remaining() / 6 || face_count > text.remaining() / 2) {
        text.fail(fmt::format("the header declares {} vertices and {} faces, but only {} bytes follow: the file is "
                              "truncated",
                              vertex_count, face_count, text.remaining()));
    }

    const Records faces{vertex_count, vertex_count + face_count};
    std::atomic<bool> has_extras = false;
    const auto read = [&](const std::vector<RecordChunk<Scanner>>& chunks) {
        std::vector<std::size_t> face_counts(chunks.size());
        std::transform(chunks.begin(), chunks.end(), face_counts.begin(),
                       [&](const RecordChunk<Scanner>& chunk) { return chunk.records.within(faces).size(); });
        MeshBuilder mesh(vertex_count, face_counts);
        for_each_chunk(chunks.size(), [&](std::size_t chunk) {
            if (read_off_chunk(chunks[chunk], mesh, mesh.faces(chunk))) {
                has_extras = true;
            }
        });
        return mesh;
    };
    MeshFile off{read_chunks_or_whole(cut_rows(text, faces.end), {text, {0, faces.end}}, read).finish()};
    pass_over(off, "colours, normals or texture coordinates", has_extras);
    return off;
}

} // namespace clbuf::mesh::detail
