#include "support/files.hpp"

#include <clbuf/mesh/read.hpp>

#include <doctest/doctest.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

TEST_CASE("the fuzzer's seeds are valid, and every prefix of them passes its target") {
    for (const auto& seed : std::filesystem::directory_iterator(CLBUF_SOURCE_DIR "/tests/fuzz/seeds")) {
        CAPTURE(seed.path());
        const clbuf::mesh::Mesh mesh = clbuf::mesh::read_mesh(seed);
        CHECK((mesh.triangles.empty() ? mesh.vertices.size() : mesh.triangles.size()) >= 3);
        const std::string bytes = clbuf::test::read_file(seed);
        for (auto end = bytes.begin(); end != bytes.end(); ++end) {
            const std::vector<std::uint8_t> prefix(bytes.begin(), end);
            CHECK_NOTHROW(LLVMFuzzerTestOneInput(prefix.data(), prefix.size()));
        }
    }
}
