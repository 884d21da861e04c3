#include <clbuf/mesh/topology.hpp>

#include <algorithm>

namespace clbuf::mesh {
namespace {

std::vector<Triangle> download_triangles(const BufferView<const std::uint32_t>& triangles) {
    std::vector<Triangle> result(triangles.count());
    triangles.download(result);
    return result;
}

} // namespace

Topology topology(const Context& context, const Mesh& mesh, std::optional<double> tolerance) {
    const DeviceMesh uploaded(context, mesh, {.weld_tolerance = tolerance});
    const Neighbours& found = uploaded.neighbours();
    return {download_triangles(uploaded.welded_triangles()), found.across.download(), found.on_boundary.download(),
            found.boundary_edges};
}

Mesh welded(const Context& context, Mesh mesh, std::optional<double> tolerance) {
    mesh.triangles = download_triangles(DeviceMesh(context, mesh, {.weld_tolerance = tolerance}).welded_triangles());
    std::vector<std::uint32_t> new_index(mesh.vertices.size());
    std::uint32_t count = 0;
    for (const std::uint32_t vertex : used_vertices(mesh)) {
        mesh.vertices[count] = mesh.vertices[vertex];
        new_index[vertex] = count++;
    }
    mesh.vertices.resize(count);
    for (Triangle& triangle : mesh.triangles) {
        triangle = {new_index[triangle[0]], new_index[triangle[1]], new_index[triangle[2]]};
    }
    return mesh;
}

Mesh oriented(const Context& context, Mesh mesh) {
    const DeviceMesh uploaded(context, mesh);
    mesh.triangles = download_triangles(uploaded.triangles());
    const std::vector<std::int8_t> facing = uploaded.orientation().facing.download();
    for (std::size_t t = 0; t < facing.size(); ++t) {
        if (facing[t] < 0) {
            std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
        }
    }
    return mesh;
}

bool is_oriented(const Context& context, const Mesh& mesh) {
    return std::ranges::count(DeviceMesh(context, mesh).orientation().facing.download(), -1) == 0;
}

Topology topology(const Mesh& mesh, std::optional<double> tolerance) {
    return topology(Context(), mesh, tolerance);
}

Mesh welded(Mesh mesh, std::optional<double> tolerance) {
    return welded(Context(), std::move(mesh), tolerance);
}

Mesh oriented(Mesh mesh) {
    return oriented(Context(), std::move(mesh));
}

} // namespace clbuf::mesh
