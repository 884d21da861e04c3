#include <clbuf/mesh/read.hpp>

#include "../geometry/huge_pages.hpp"
#include "formats.hpp"
#include "scanner.hpp"

#include <clbuf/error.hpp>

#include <iconv.h>
#include <spdlog/fmt/fmt.h>

#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

namespace clbuf::mesh {

namespace {

using Parser = Mesh (*)(std::string_view);

Parser parser_for(const std::filesystem::path& name) {
    constexpr std::pair<std::string_view, Parser> parsers[] = {{".obj", detail::parse_obj},
                                                               {".ply", detail::parse_ply},
                                                               {".stl", detail::parse_stl},
                                                               {".off", detail::parse_off}};
    for (const auto& [extension, parser] : parsers) {
        if (detail::is_keyword(name.extension().string(), extension)) {
            return parser;
        }
    }
    throw ArgumentError(fmt::format("{}: the name must end in .obj, .ply, .stl or .off", name.string()));
}

std::string from_utf16(std::string_view bytes) {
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
Mesh parse_with(Parser parse, std::string_view bytes) {
    if (parse == detail::parse_stl && detail::has_binary_stl_size(bytes)) {
        return parse(bytes);
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return parse(from_utf16(bytes));
    }
    return parse(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

} // namespace

Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& name) {
    const Parser parser = parser_for(name);
    try {
        if (bytes.empty()) {
            throw detail::FormatError("the file is empty");
        }
        Mesh mesh = parse_with(parser, bytes);
        if (mesh.vertices.empty()) {
            throw detail::FormatError("the file holds no vertices");
        }
        return mesh;
    } catch (const detail::FormatError& error) {
        throw ArgumentError(fmt::format("{}: {}", name.string(), error.what()));
    }
}

Mesh read_mesh(const std::filesystem::path& path) {
    std::error_code error;
    const std::size_t size = std::filesystem::file_size(path, error);
    if (!error) {
        parser_for(path); // Refuses a large file of another kind before reading it.
        const auto bytes = std::make_unique_for_overwrite<char[]>(size);
        detail::prefer_huge_pages(bytes.get(), size);
        errno = EIO;
        if (std::ifstream(path, std::ios::binary).read(bytes.get(), static_cast<std::streamsize>(size))) {
            return parse_mesh({bytes.get(), size}, path);
        }
        error.assign(errno, std::generic_category());
    }
    throw ArgumentError(fmt::format("{}: cannot read the file: {}", path.string(), error.message()));
}

} // namespace clbuf::mesh
