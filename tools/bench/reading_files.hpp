#pragma once

#include <clbuf/mesh/geometry.hpp>

#include <filesystem>
#include <string>

namespace clbuf::bench {

/// A test mesh, with each triangle split in four `levels` times, and displaced as in the scan pair.
mesh::Mesh test_scan(const std::filesystem::path& name, unsigned levels, double amplitude = 0);

/// The same for the test skull.
mesh::Mesh skull_scan(unsigned levels, double amplitude = 0);

/// A sheet of `side` by `side` vertices.
mesh::Mesh wavy_grid(std::uint32_t side);

enum class FileKind { obj, off, text_ply, text_stl, binary_ply, binary_stl };

/// A mesh saved in the temporary folder until the end of the scope.
class ScratchFile {
public:
    ScratchFile(const mesh::Mesh& mesh, FileKind kind);
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace clbuf::bench
