#include <clbuf/mesh/read.hpp>

#include "../geometry/host_memory.hpp"
#include "formats.hpp"
#include "scanner.hpp"

#include <clbuf/error.hpp>

#include <iconv.h>
#include <spdlog/fmt/fmt.h>

#include <new>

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

std::string from_utf16(std::string_view bytes) {
    const detail::MemoryClaim claim(bytes.size() / 2 * 3);
    std::string text(bytes.size() / 2 * 3, '\0');
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw detail::FormatError("this system cannot convert UTF-16: save the file as UTF-8");
    }
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left != 0) {
        throw detail::FormatError(fmt::format("offset {}: the text is not valid UTF-16", bytes.size() - in_left));
    }
    text.resize(text.size() - out_left);
    return text;
}

/// Honours the byte-order mark that Windows editors write. A binary STL may start with anything.
Mesh parse_with(Parser parse, FileBytes& file) {
    std::string buffer;
    const std::string_view start =
        parse == parse_stl && detail::has_binary_stl_size(file) ? "" : file.part(0, 3, buffer);
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
        buffer = from_utf16(file.whole());
        FileBytes text(buffer);
        return parse(text);
    }
    if (start == "\xef\xbb\xbf") {
        FileBytes text(file.whole().substr(3));
        return parse(text);
    }
    return parse(file);
}

/// Parses the file that `open` returns, and puts its name in any error.
template <class Open>
Mesh parse_named(const std::filesystem::path& name, Open open) {
    try {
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
    } catch (const detail::FormatError& error) {
        throw ArgumentError(fmt::format("{}: {}", name.string(), error.what()));
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(fmt::format("{}: the file is too large for the memory that is free", name.string()));
    }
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
