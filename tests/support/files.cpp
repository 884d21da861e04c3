#include "files.hpp"

#include <clbuf/os.hpp>

#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

namespace clbuf::test {

std::filesystem::path meshes() {
    return os::variable("CLBUF_TEST_MESHES");
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

TempFolder::TempFolder() {
    // No Windows code page holds all of these letters, so every test that uses a file also tests Unicode paths.
    do {
        path_ = std::filesystem::temp_directory_path() / ("clbuf-test-é网𝛑-" + std::to_string(std::random_device()()));
    } while (!create_directory(path_));
    permissions(path_, std::filesystem::perms::owner_all);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
    auto file = (path_ / name).make_preferred();
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

} // namespace clbuf::test
