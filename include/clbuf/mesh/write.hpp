#pragma once

#include <clbuf/export.hpp>
#include <clbuf/mesh/geometry.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace clbuf::mesh {

/// Red, green and blue in sRGB.
using Rgb = std::array<std::uint8_t, 3>;

/// One number for each vertex, in the caller's memory. NaN stands for no value.
struct VertexValues {
    /// A letter or `_`, and then letters, digits, `_`, `-` or `.`.
    std::string name;
    std::variant<std::span<const float>, std::span<const double>> values;
};

/// What a file holds beside the mesh.
struct WriteOptions {
    /// Properties of a PLY, or columns of a point list.
    std::vector<VertexValues> values;
    /// None, or one for each vertex of a PLY, an OBJ or a point list.
    std::span<const Rgb> colours;
    /// Lines for the head of a PLY or an OBJ.
    std::vector<std::string> comments;
    /// Starts each row of a point list with the column `vertex`, which counts from 0.
    bool numbered = false;
    /// Leaves the triangles out. A point list takes a mesh that has some only if this is set.
    bool vertices_only = false;
};

/// What an STL could not keep. Every other format keeps the mesh exactly.
struct WriteLosses {
    /// The largest change that single precision made to a coordinate.
    double rounding = 0;
    /// The vertices that no triangle uses, missing ones included.
    std::size_t unused_vertices = 0;
};

/// Whether the extension is that of a point list: .csv, .xyz, .txt, .asc or .pts.
CLBUF_MESH_API bool is_point_list(const std::filesystem::path& path);

/// Throws `ArgumentError` unless the extension is one that `write_mesh` takes, so that a long job can fail early.
CLBUF_MESH_API void check_written_format(const std::filesystem::path& path);

/// Writes a PLY, an OBJ, an STL or a point list, as the extension says, on up to `thread_limit()` threads. The file is
/// replaced whole or not at all. An STL is binary, or text where single precision would blur the mesh.
/// Throws `ArgumentError` if the format has no place for something that is given, and `std::system_error` if the file
/// cannot be written.
CLBUF_MESH_API WriteLosses write_mesh(const std::filesystem::path& path, const Mesh& mesh,
                                      const WriteOptions& options = {});

} // namespace clbuf::mesh
