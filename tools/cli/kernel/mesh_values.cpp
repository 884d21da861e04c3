#include "mesh_values.hpp"

#ifdef CLBUF_HAS_MESH
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/read.hpp>
#endif

#include <algorithm>
#include <numeric>

namespace clbuf::cli {

bool is_mesh_part(std::string_view part) {
    constexpr std::array<std::string_view, 7> parts{"vertices",    "triangles",     "normals", "bvh",
                                                    "ring_starts", "ring_vertices", "boundary"};
    return std::ranges::find(parts, part) != parts.end();
}

#ifdef CLBUF_HAS_MESH

struct MeshValues::Loaded {
    mesh::Mesh on_host;
    std::optional<mesh::DeviceMesh> on_device;
};

namespace {

/// The library gives a group of welded vertices one normal and one ring, and keeps them at the group's first vertex.
/// This is that vertex for each one, so that a kernel can treat them all alike and open no seam.
std::vector<std::uint32_t> first_of_each_weld(const mesh::DeviceMesh& surface) {
    std::vector<std::uint32_t> first(surface.positions().count());
    std::iota(first.begin(), first.end(), 0U);
    const std::vector<std::uint32_t> given = surface.triangles().download();
    const std::vector<std::uint32_t> welded = surface.welded_triangles().download();
    for (std::size_t corner = 0; corner < given.size(); ++corner) {
        first[given[corner]] = welded[corner];
    }
    return first;
}

} // namespace

Array MeshValues::make(std::string_view part, const std::filesystem::path& file, const Layout& lane) {
    const bool holds_floats = part == "vertices" || part == "normals" || part == "bvh";
    if (holds_floats != (lane.fields.front().kind == 'f') || (lane.size < 4 && part != "boundary") ||
        (part == "bvh" && lane.size != 4)) {
        reject("{}:MESH does not fit in {}", part, lane.type_name());
    }
    std::shared_ptr<Loaded>& loaded = meshes_[file];
    if (!loaded) {
        loaded = std::make_shared<Loaded>(Loaded{mesh::read_mesh(file)});
    }
    const auto array_of = [&](Shape shape, const auto& number_at) {
        Array array{lane, std::move(shape)};
        array.bytes.resize(volume(array.shape, lane.size));
        fill_numbers(array, [&](std::size_t index, auto) { return number_at(index); });
        return array;
    };
    const auto rows_of = [&](const auto& rows) {
        return array_of({rows.size(), 3}, [&](std::size_t index) { return rows[index / 3][index % 3]; });
    };
    if (part == "vertices" || part == "triangles") {
        return part == "vertices" ? rows_of(loaded->on_host.vertices) : rows_of(loaded->on_host.triangles);
    }
    if (part == "bvh") {
        // The tree is in the file's own coordinates, as the vertices are. Its words are not all floats, so copy bits.
        const mesh::DeviceMesh in_place(context_, loaded->on_host, {.origin = mesh::Point{}});
        const std::vector<float> tree = in_place.bvh().data().download();
        return {lane, {tree.size()}, {reinterpret_cast<const char*>(tree.data()), tree.size() * sizeof(float)}};
    }
    if (loaded->on_host.triangles.empty() && part != "normals") {
        reject("'{}' has no faces, and so no edges", file.string());
    }

    const mesh::DeviceMesh& surface =
        loaded->on_device ? *loaded->on_device : loaded->on_device.emplace(context_, loaded->on_host);
    const std::vector<std::uint32_t> first = first_of_each_weld(surface);
    if (part == "normals") {
        const std::vector<float> normals = surface.vertex_normals().download();
        return array_of({first.size(), 3},
                        [&](std::size_t index) { return normals[std::size_t{3} * first[index / 3] + index % 3]; });
    }
    if (part == "boundary") {
        const std::vector<std::uint8_t> flags = surface.neighbours().on_boundary.download();
        return array_of({first.size()}, [&](std::size_t vertex) { return flags[first[vertex]]; });
    }
    const std::vector<std::uint32_t> starts = surface.one_rings().starts.download();
    const std::vector<std::uint32_t> neighbours = surface.one_rings().vertices.download();
    std::vector<std::uint32_t> numbers(part == "ring_starts" ? 1 : 0);
    for (const std::uint32_t vertex : first) {
        if (part == "ring_starts") {
            numbers.push_back(numbers.back() + starts[vertex + 1] - starts[vertex]);
        } else {
            numbers.insert(numbers.end(), neighbours.begin() + starts[vertex], neighbours.begin() + starts[vertex + 1]);
        }
    }
    return array_of({numbers.size()}, [&](std::size_t index) { return numbers[index]; });
}

#else

Array MeshValues::make(std::string_view, const std::filesystem::path&, const Layout&) {
    reject("this clbuf was built without the mesh library");
}

#endif

} // namespace clbuf::cli
