#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clbuf::test {

/// The folder named by CLBUF_TEST_MESHES, or empty. Tests on real files carry `* doctest::skip(meshes().empty())`.
std::filesystem::path meshes();

std::string read_file(const std::filesystem::path& path);

/// A fresh folder, removed with its contents at the end of the scope.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }

    /// Writes exactly these bytes, making parent folders, and returns the file's path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

} // namespace clbuf::test
