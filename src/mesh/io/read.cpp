#include <clbuf/mesh/read.hpp>

#include "../geometry/host_memory.hpp"
#include "encoding.hpp"
#include "formats.hpp"
#include "scanner.hpp"
#include "scene.hpp"

namespace clbuf::mesh {

namespace {

using detail::FileBytes;
using Parser = MeshFile (*)(FileBytes&);

MeshFile parse_stl(FileBytes& file) {
    // Binary files start with "solid" too, but their count and first facets hold a zero byte.
    std::string buffer;
    const bool is_binary =
        detail::has_binary_stl_size(file) || file.part(0, 512, buffer).find('\0') != std::string_view::npos;
    MeshFile stl{is_binary ? detail::parse_binary_stl(file) : detail::parse_text_stl(file)};
    detail::pass_over(stl, "the facets' colours or attributes", is_binary && detail::has_stl_attributes(file));
    return stl;
}

struct ReadFormat {
    std::string_view extension;
    /// None for a scene, which Assimp reads.
    Parser parse = nullptr;
};

constexpr ReadFormat read_formats[] = {{".obj", detail::parse_obj},
                                       {".ply", detail::parse_ply},
                                       {".stl", parse_stl},
                                       {".off", detail::parse_off},
                                       {".csv", detail::parse_point_list},
                                       {".xyz", detail::parse_point_list},
                                       {".txt", detail::parse_point_list},
                                       {".asc", detail::parse_point_list},
                                       {".pts", detail::parse_point_list},
                                       {".pcd", detail::parse_pcd},
                                       {".las", detail::parse_las},
                                       {".npy", detail::parse_npy_points},
                                       {".gltf"},
                                       {".glb"},
                                       {".3mf"},
                                       {".dae"},
                                       {".fbx"}};

Parser parser_for(const std::filesystem::path& name) {
    const std::string extension = detail::lower_case(name.extension().string());
    if (extension == ".laz") {
        detail::refuse_laz();
    }
    const auto* format = std::ranges::find(read_formats, extension, &ReadFormat::extension);
    if (format == std::end(read_formats)) {
        throw detail::FormatError("the name must end in " + detail::listed_extensions(read_formats));
    }
    return format->parse;
}

MeshFile parse_with(Parser parse, FileBytes& file) {
    // A binary STL may start with anything, even a byte-order mark.
    std::string buffer;
    const bool is_binary = parse == parse_stl && detail::has_binary_stl_size(file);
    if (const auto text = is_binary ? std::nullopt : detail::marked_text(file, buffer)) {
        FileBytes decoded(*text);
        return parse(decoded);
    }
    return parse(file);
}

/// Parses `bytes` if they are given, and otherwise the file.
MeshFile parse_named(const std::filesystem::path& name, std::optional<std::string_view> bytes) {
    return detail::naming_errors(name, [&] {
        FileBytes file = bytes ? FileBytes(*bytes) : FileBytes::open(name);
        const Parser parser = parser_for(name);
        if (file.size() == 0) {
            throw detail::FormatError("the file is empty");
        }
        if (!bytes) {
            // A binary file is read in parts, but what is made of it is about as large, so it too is refused at once.
            const detail::MemoryClaim claim(file.size());
        }
        MeshFile contents = parser != nullptr ? parse_with(parser, file) : detail::read_scene(file, name, !bytes);
        if (contents.mesh.vertices.empty()) {
            throw detail::FormatError("the file holds no vertices");
        }
        return contents;
    });
}

} // namespace

Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& name) {
    return parse_named(name, bytes).mesh;
}

Mesh read_mesh(const std::filesystem::path& path) {
    return parse_named(path, std::nullopt).mesh;
}

MeshFile read_mesh_file(const std::filesystem::path& path) {
    return parse_named(path, std::nullopt);
}

} // namespace clbuf::mesh
