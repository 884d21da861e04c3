// A libFuzzer target: any bytes, read as any format, give a valid mesh or an ArgumentError.

#include <clbuf/error.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/topology.hpp>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const char* name : {"input.obj", "input.ply", "input.stl", "input.off"}) {
        clbuf::mesh::Mesh mesh;
        try {
            mesh = clbuf::mesh::parse_mesh({reinterpret_cast<const char*>(data), size}, name);
        } catch (const clbuf::ArgumentError&) {
            continue;
        }
        // This validates the mesh, so an exception here is a finding.
        clbuf::mesh::boundary_topology(mesh);
        clbuf::mesh::oriented(clbuf::mesh::welded(std::move(mesh)));
    }
    return 0;
}
