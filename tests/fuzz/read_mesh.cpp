// A libFuzzer target: any bytes, read as any format, give a valid mesh or an ArgumentError.

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>

#include <algorithm>
#include <cmath>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const char* name :
         {"input.obj", "input.ply", "input.stl", "input.off", "input.csv", "input.pcd", "input.las", "input.npy"}) {
        clbuf::mesh::Mesh mesh;
        try {
            mesh = clbuf::mesh::parse_mesh({reinterpret_cast<const char*>(data), size}, name);
        } catch (const clbuf::ArgumentError&) {
            continue;
        }
        // An exception from here on is a finding.
        for (const clbuf::mesh::Triangle& triangle : mesh.triangles) {
            for (const std::uint32_t vertex : triangle) {
                if (!std::ranges::all_of(mesh.vertices.at(vertex), [](double value) { return std::isfinite(value); })) {
                    throw std::logic_error("a triangle has a corner that is not finite");
                }
            }
        }
    }
    return 0;
}
