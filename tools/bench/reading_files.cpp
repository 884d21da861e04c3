#include "reading_files.hpp"

#include "harness.hpp"
#include "scan_pair.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <fstream>
#include <random>

namespace clbuf::bench {
namespace {

std::string ply_header_for(const mesh::Mesh& mesh, std::string_view encoding) {
    return fmt::format("ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                       "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       encoding, mesh.vertices.size(), mesh.triangles.size());
}

std::string text_of(const mesh::Point& p) {
    return fmt::format("{:.6f} {:.6f} {:.6f}\n", p[0], p[1], p[2]);
}

void write_rows(std::ostream& out, const mesh::Mesh& mesh, bool as_obj) {
    for (const mesh::Point& vertex : mesh.vertices) {
        out << (as_obj ? "v " : "") << text_of(vertex);
    }
    for (const auto [a, b, c] : mesh.triangles) {
        out << (as_obj ? fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1) : fmt::format("3 {} {} {}\n", a, b, c));
    }
}

void write_text_stl(std::ostream& out, const mesh::Mesh& mesh) {
    out << "solid scan\n";
    for (const mesh::Triangle& triangle : mesh.triangles) {
        out << "  facet normal " << text_of({0, 0, 1}) << "    outer loop\n";
        for (const std::uint32_t vertex : triangle) {
            out << "      vertex " << text_of(mesh.vertices[vertex]);
        }
        out << "    endloop\n  endfacet\n";
    }
    out << "endsolid scan\n";
}

void write_binary(std::ostream& out, const mesh::Mesh& mesh, bool as_stl) {
    const auto put = [&](const auto&... values) {
        (out.write(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    };
    const auto floats = mesh::recentred(mesh.vertices, {});
    if (as_stl) {
        put(std::array<char, 80>{}, static_cast<std::uint32_t>(mesh.triangles.size()));
        for (const auto [a, b, c] : mesh.triangles) {
            put(std::array<float, 3>{}, floats[a], floats[b], floats[c], std::uint16_t{0});
        }
        return;
    }
    out << ply_header_for(mesh, "binary_little_endian");
    for (const auto& vertex : floats) {
        put(vertex);
    }
    for (const mesh::Triangle& triangle : mesh.triangles) {
        put(std::uint8_t{3}, triangle);
    }
}

} // namespace

mesh::Mesh skull_scan(unsigned levels, double amplitude) {
    return test_scan("skull.obj", levels, amplitude);
}

mesh::Mesh test_scan(const std::filesystem::path& name, unsigned levels, double amplitude) {
    const oracle::Surface scan = load_scan(mesh_folder() / name, levels);
    mesh::Mesh result{.triangles = scan.triangles};
    for (const auto [x, y, z] : displaced(scan.vertices, amplitude)) {
        result.vertices.push_back({x, y, z});
    }
    return result;
}

mesh::Mesh wavy_grid(std::uint32_t side) {
    mesh::Mesh grid;
    for (std::uint32_t i = 0; i < side; ++i) {
        for (std::uint32_t j = 0; j < side; ++j) {
            grid.vertices.push_back({3.0 * i / side - 1, 2.0 * j / side - 1, std::sin(i / 50.0) * std::cos(j / 70.0)});
            if (const std::uint32_t at = i * side + j; i + 1 < side && j + 1 < side) {
                grid.triangles.push_back({at, at + side, at + side + 1});
                grid.triangles.push_back({at, at + side + 1, at + 1});
            }
        }
    }
    return grid;
}

ScratchFile::ScratchFile(const mesh::Mesh& mesh, FileKind kind) {
    constexpr std::array extensions{"obj", "off", "ply", "stl", "ply", "stl"};
    path_ = std::filesystem::temp_directory_path() /
            fmt::format("clbuf-bench-{}.{}", std::random_device()(), extensions.at(static_cast<std::size_t>(kind)));
    std::ofstream out(path_, std::ios::binary);
    if (kind == FileKind::binary_ply || kind == FileKind::binary_stl) {
        write_binary(out, mesh, kind == FileKind::binary_stl);
    } else if (kind == FileKind::text_stl) {
        write_text_stl(out, mesh);
    } else {
        out << (kind == FileKind::off ? fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size())
                : kind == FileKind::text_ply ? ply_header_for(mesh, "ascii")
                                             : "");
        write_rows(out, mesh, kind == FileKind::obj);
    }
}

ScratchFile::~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

} // namespace clbuf::bench
