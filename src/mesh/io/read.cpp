#include <clbuf/mesh/read.hpp>

#include "../geometry/host_memory.hpp"
#include "encoding.hpp"
#include "formats.hpp"
#include "scanner.hpp"

namespace clbuf::mesh {

namespace {

using detail::FileBytes;
using Parser = Mesh (*)(FileBytes&);

Mesh parse_stl(FileBytes& file) {
    // Binary files start with "solid" too, but their count and first facets hold a zero byte.
    std::string buffer;
    const bool is_binary =
        detail::has_binary_stl_size(file) || file.part(0, 512, buffer).find('\0') != std::string_view::npos;
    return is_binary ? detail::parse_binary_stl(file) : detail::parse_text_stl(file);
}

Parser parser_for(const std::filesystem::path& name) {
    constexpr std::pair<std::string_view, Parser> parsers[] = {
        {".obj", detail::parse_obj}, {".ply", detail::parse_ply}, {".stl", parse_stl}, {".off", detail::parse_off}};
    for (const auto& [extension, parser] : parsers) {
        if (detail::is_keyword(name.extension().string(), extension)) {
            return parser;
        }
    }
    throw detail::FormatError("the name must end in .obj, .ply, .stl or .off");
}

Mesh parse_with(Parser parse, FileBytes& file) {
    // A binary STL may start with anything, even a byte-order mark.
    std::string buffer;
    const bool is_binary = parse == parse_stl && detail::has_binary_stl_size(file);
    if (const auto text = is_binary ? std::nullopt : detail::marked_text(file, buffer)) {
        FileBytes decoded(*text);
        return parse(decoded);
    }
    return parse(file);
}

/// Parses the file that `open` returns.
template <class Open>
Mesh parse_named(const std::filesystem::path& name, Open open) {
    return detail::naming_errors(name, [&] {
        FileBytes file = open();
        const Parser parser = parser_for(name);
        if (file.size() == 0) {
            throw detail::FormatError("the file is empty");
        }
        Mesh mesh = parse_with(parser, file);
        if (mesh.vertices.empty()) {
            throw detail::FormatError("the file holds no vertices");
        }
        return mesh;
    });
}

} // namespace

Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& name) {
    return parse_named(name, [&] { return FileBytes(bytes); });
}

Mesh read_mesh(const std::filesystem::path& path) {
    return parse_named(path, [&] {
        FileBytes file = FileBytes::open(path);
        parser_for(path);
        // A binary file is read in parts, but what is made of it is about as large, so it too is refused at once.
        const detail::MemoryClaim claim(file.size());
        return file;
    });
}

} // namespace clbuf::mesh
