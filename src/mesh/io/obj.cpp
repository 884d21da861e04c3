#include "chunks.hpp"
#include "formats.hpp"
#include "mesh_builder.hpp"

#include <spdlog/fmt/fmt.h>

#include <bitset>
#include <functional>
#include <numeric>

namespace clbuf::mesh::detail {

namespace {

/// The statements that are passed over, and what they hold. A `v` that goes on after its point has a colour.
constexpr std::pair<std::string_view, std::string_view> obj_extras[] = {{"v", "colours or weights"},
                                                                        {"vn", "normals"},
                                                                        {"vt", "texture coordinates"},
                                                                        {"usemtl", "materials"},
                                                                        {"g", "groups"},
                                                                        {"o", "objects' names"},
                                                                        {"l", "lines"},
                                                                        {"curv", "curves"}};

using ObjExtras = std::bitset<std::size(obj_extras)>;

/// Reads one chunk.
class ObjReader {
public:
    ObjReader(const Scanner& text, std::size_t vertices_before, MeshBuilder& mesh, FaceList& faces)
        : text_(text), vertices_before_(vertices_before), mesh_(mesh), faces_(faces) {}

    ObjExtras read() {
        ObjExtras extras;
        bool is_continued = false;
        while (text_.more()) {
            const std::string_view keyword = text_.word();
            if (is_keyword(keyword, "v")) {
                mesh_.set_vertex(vertices_before_++, text_.point());
                extras[0] = extras[0] || text_.more_on_line();
            } else if (is_keyword(keyword, "f")) {
                read_face();
            } else if (!is_continued) {
                check_ignorable(keyword);
                const auto is_this = [&](const auto& extra) { return is_keyword(keyword, extra.first); };
                // The bit of any other statement falls off the end.
                extras |= ObjExtras(1) << (std::ranges::find_if(obj_extras, is_this) - obj_extras);
            }
            // A name or comment that ends in a backslash is usually a Windows folder, so it swallows no vertex or face.
            is_continued = text_.skip_line().ends_with('\\');
        }
        return extras;
    }

private:
    void read_face() {
        corners_.clear();
        while (text_.more_on_line()) {
            corners_.push_back(read_corner());
        }
        // Exporters write a loose edge as a face of two corners, but in the last line it is a file cut short.
        if (corners_.size() < 3 && text_.remaining() == 0) {
            text_.fail(fmt::format("a face needs 3 corners, and this one has {}", corners_.size()));
        }
        faces_.add_polygon(corners_);
    }

    std::uint32_t read_corner() {
        const std::int64_t index = text_.integer('/');
        text_.rest_of_word();
        if (index > static_cast<std::int64_t>(mesh_.vertex_count())) {
            text_.fail(index_out_of_range(index, mesh_.vertex_count()));
        }
        if (index > 0) {
            return static_cast<std::uint32_t>(index - 1);
        }
        const auto so_far = static_cast<std::int64_t>(vertices_before_);
        if (index == 0) {
            text_.fail("vertex index 0 is out of range: OBJ counts from 1");
        }
        if (index < -so_far) {
            text_.fail(fmt::format("vertex index {} is out of range: {} vertices come before it", index, so_far));
        }
        return static_cast<std::uint32_t>(so_far + index);
    }

    // Exporters invent statements, but passing over a damaged vertex would shift every later index.
    void check_ignorable(std::string_view keyword) const {
        const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
        if (!is_letter(keyword[0]) || (keyword.size() > 1 && !is_letter(keyword[1]))) {
            text_.fail_expecting("an OBJ statement", keyword);
        }
        if (is_keyword(keyword, "surf")) {
            text_.fail("free-form surfaces are not supported: export the model as polygons");
        }
    }

    Scanner text_;
    std::size_t vertices_before_;
    MeshBuilder& mesh_;
    FaceList& faces_;
    std::vector<std::uint32_t> corners_;
};

MeshBuilder read_obj_chunks(const std::vector<Scanner>& chunks, std::vector<ObjExtras>& extras) {
    // Counting comes first: it tells each chunk where its vertices go, and which indices are in range.
    std::vector<std::size_t> vertices_before(chunks.size() + 1);
    std::vector<std::size_t> face_counts(chunks.size());
    for_each_chunk(chunks.size(), [&](std::size_t chunk) {
        std::size_t vertices = 0;
        std::size_t faces = 0;
        for (Scanner text = chunks[chunk]; text.more(); text.skip_line()) {
            const std::string_view keyword = text.word();
            vertices += is_keyword(keyword, "v") ? 1 : 0;
            faces += is_keyword(keyword, "f") ? 1 : 0;
        }
        vertices_before[chunk + 1] = vertices;
        face_counts[chunk] = faces;
    });
    std::partial_sum(vertices_before.begin(), vertices_before.end(), vertices_before.begin());

    MeshBuilder mesh(vertices_before.back(), face_counts);
    extras.resize(chunks.size());
    for_each_chunk(chunks.size(), [&](std::size_t chunk) {
        extras[chunk] = ObjReader(chunks[chunk], vertices_before[chunk], mesh, mesh.faces(chunk)).read();
    });
    return mesh;
}

} // namespace

MeshFile parse_obj(FileBytes& file) {
    const Scanner text(file.whole());
    std::vector<ObjExtras> extras;
    const auto read = [&](const std::vector<Scanner>& chunks) { return read_obj_chunks(chunks, extras); };
    MeshFile obj{read_chunks_or_whole(cut_text(text), text, read).finish()};
    const ObjExtras found = std::reduce(extras.begin(), extras.end(), ObjExtras(), std::bit_or());
    for (std::size_t i = 0; i < found.size(); ++i) {
        pass_over(obj, obj_extras[i].second, found[i]);
    }
    return obj;
}

} // namespace clbuf::mesh::detail
