#pragma once

#include "file_bytes.hpp"

#include <clbuf/mesh/geometry.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace clbuf::mesh::detail {

/// A fault in a file. The file's name is put before the message later.
class FormatError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Mesh parse_obj(FileBytes& file);
Mesh parse_off(FileBytes& file);
Mesh parse_ply(FileBytes& file);
Mesh parse_text_stl(FileBytes& file);
Mesh parse_binary_stl(FileBytes& file);

/// Whether the file's size is the one that a binary STL's header would give it.
bool has_binary_stl_size(const FileBytes& file);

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
