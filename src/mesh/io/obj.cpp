#include "formats.hpp"
#include "mesh_builder.hpp"
#include "scanner.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

namespace {

class ObjReader {
public:
    explicit ObjReader(std::string_view text) : text_(text) {}

    Mesh read() && {
        bool is_continued = false;
        while (text_.more()) {
            const std::string_view keyword = text_.word();
            if (is_keyword(keyword, "v")) {
                mesh_.vertices().push_back(text_.point());
            } else if (is_keyword(keyword, "f")) {
                read_face();
            } else if (!is_continued) {
                check_ignorable(keyword);
            }
            // A name or comment that ends in a backslash is usually a Windows folder, so it swallows no vertex or face.
            is_continued = text_.skip_line().ends_with('\\');
        }
        if (highest_index_ > static_cast<std::int64_t>(mesh_.vertices().size())) {
            text_.fail_at(highest_index_at_, index_out_of_range(highest_index_, mesh_.vertices().size()));
        }
        return std::move(mesh_).finish();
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
        mesh_.add_face(corners_);
    }

    std::uint32_t read_corner() {
        const std::int64_t index = text_.integer('/');
        text_.rest_of_word();
        if (index > highest_index_) {
            highest_index_ = index;
            highest_index_at_ = text_.offset();
        }
        if (index > 0) {
            return static_cast<std::uint32_t>(index - 1);
        }
        const auto so_far = static_cast<std::int64_t>(mesh_.vertices().size());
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
    MeshBuilder mesh_;
    std::vector<std::uint32_t> corners_;
    // A face may come before its vertices, so indices are checked at the end.
    std::int64_t highest_index_ = 0;
    std::size_t highest_index_at_ = 0;
};

} // namespace

Mesh parse_obj(std::string_view bytes) {
    return ObjReader(bytes).read();
}

} // namespace clbuf::mesh::detail
