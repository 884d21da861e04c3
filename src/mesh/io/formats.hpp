#pragma once

#include "file_bytes.hpp"

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string_view>

namespace clbuf::mesh::detail {

/// A fault in a file. The file's name is put before the message later.
class FormatError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Returns `read()`, and turns its faults into the library's errors, with the file's name.
template <class Read>
auto naming_errors(const std::filesystem::path& name, Read read) {
    try {
        return read();
    } catch (const FormatError& error) {
        throw ArgumentError(name.string() + ": " + error.what());
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(name.string() + ": the file is too large for the memory that is free");
    }
}

/// The formats' extensions, as in ".obj, .ply or .stl".
template <class Format, std::size_t Count>
std::string listed_extensions(const Format (&formats)[Count]) {
    std::string text;
    for (std::size_t i = 0; i < Count; ++i) {
        text.append(i == 0 ? "" : i + 1 < Count ? ", " : " or ").append(formats[i].extension);
    }
    return text;
}

/// Notes something that the file holds beside its mesh, if it does.
inline void pass_over(MeshFile& file, std::string_view what, bool is_there) {
    if (is_there) {
        file.passed_over.emplace_back(what);
    }
}

MeshFile parse_obj(FileBytes& file);
MeshFile parse_off(FileBytes& file);
MeshFile parse_ply(FileBytes& file);
MeshFile parse_point_list(FileBytes& file);
MeshFile parse_pcd(FileBytes& file);
MeshFile parse_las(FileBytes& file);
MeshFile parse_npy_points(FileBytes& file);
Mesh parse_text_stl(FileBytes& file);
Mesh parse_binary_stl(FileBytes& file);

/// Whether the file's size is the one that a binary STL's header would give it.
bool has_binary_stl_size(const FileBytes& file);

/// Whether the first facet of a binary STL has a colour or other attributes.
bool has_stl_attributes(const FileBytes& file);

/// Says how to unpack a compressed LAS.
[[noreturn]] void refuse_laz();

/// Fails if every point is missing.
void require_a_point(std::span<const Point> points);

/// The value stored at `bytes`, at any alignment.
template <class T, std::endian Order>
T load(const char* bytes) {
    std::array<char, sizeof(T)> value{};
    std::memcpy(value.data(), bytes, sizeof(T));
    if constexpr (Order != std::endian::native) {
        std::reverse(value.begin(), value.end());
    }
    return std::bit_cast<T>(value);
}

/// Whether these bytes after a binary file's data can be taken for padding.
inline bool is_padding(std::string_view bytes) {
    using namespace std::string_view_literals;
    return bytes.find_first_not_of("\0 \r\n\x1a"sv) == std::string_view::npos;
}

} // namespace clbuf::mesh::detail
