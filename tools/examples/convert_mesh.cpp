// Moves and crops a mesh, and saves it with a value for each vertex.

#include <clbuf/mesh.hpp>

#include <random>

namespace {

bool convert(const std::filesystem::path& folder) {
    using namespace clbuf::mesh;
    write_transform(folder / "pose.txt", {.translation = {0, 0, 1}});

    const Transform to_millimetres = Transform{.scale = 25.4} * read_transform(folder / "pose.txt");
    const Mesh whole = transformed(read_mesh("tools/examples/meshes/design.off"), to_millimetres);
    const Mesh top = cropped(whole, {.min = {-1000, -1000, 50}, .max = {1000, 1000, 1000}});
    std::vector<double> heights;
    for (const Point& vertex : top.vertices) {
        heights.push_back(vertex[2]);
    }
    write_mesh(folder / "top.ply", top, {.values = {{"height", heights}}});

    return top.triangles.size() == 1 && read_mesh(folder / "top.ply").vertices == top.vertices;
}

} // namespace

int main() {
    const auto folder = std::filesystem::temp_directory_path() / ("clbuf-" + std::to_string(std::random_device()()));
    create_directory(folder);
    const bool is_right = convert(folder);
    remove_all(folder);
    return is_right ? 0 : 1;
}
