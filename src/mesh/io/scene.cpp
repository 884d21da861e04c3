#include "scene.hpp"

#include "../geometry/primitives.hpp"
#include "formats.hpp"
#include "mesh_builder.hpp"
#include "numbering.hpp"
#include "scanner.hpp"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <spdlog/fmt/fmt.h>

#include <cstdlib>

namespace clbuf::mesh::detail {

namespace {

using SceneMatrix = aiMatrix4x4t<double>;

/// A mesh of the scene, with its vertices in the file's own space.
struct ScenePart {
    std::vector<Point> vertices;
    /// For each of Assimp's vertices.
    std::vector<std::uint32_t> numbers;
};

/// One use of a part.
struct SceneInstance {
    std::size_t part;
    SceneMatrix placement;
};

ScenePart scene_part(const aiMesh& mesh, bool repeats_corners) {
    ScenePart part;
    Numbering<PointBits> distinct(repeats_corners ? mesh.mNumVertices / 4 : 0);
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.HasPositions() ? mesh.mNumVertices : 0)) {
        const Point point{vertex.x, vertex.y, vertex.z};
        part.numbers.push_back(repeats_corners ? distinct.number(bits_of(point))
                                               : static_cast<std::uint32_t>(part.numbers.size()));
        if (part.numbers.back() == part.vertices.size()) {
            part.vertices.push_back(point);
        }
    }
    return part;
}

/// In the order of a walk through the nodes, with their matrices multiplied in double precision.
std::vector<SceneInstance> scene_instances(const aiScene& scene, const SceneMatrix& root_placement) {
    std::vector<SceneInstance> instances;
    std::vector<std::pair<const aiNode*, SceneMatrix>> pending{{scene.mRootNode, root_placement}};
    while (!pending.empty()) {
        const auto [node, placement] = pending.back();
        pending.pop_back();
        for (const std::size_t part : std::span(node->mMeshes, node->mNumMeshes)) {
            if (part >= scene.mNumMeshes) {
                throw FormatError(fmt::format("a node uses mesh {}, but the file has {}", part, scene.mNumMeshes));
            }
            instances.push_back({part, placement});
        }
        for (std::size_t i = node->mNumChildren; i-- > 0;) {
            const aiNode* child = node->mChildren[i];
            pending.emplace_back(child, placement * static_cast<SceneMatrix>(child->mTransformation));
        }
    }
    return instances;
}

void add_instance_faces(const aiMesh& source, const ScenePart& part, std::size_t first_vertex, bool is_mirrored,
                        FaceList& faces) {
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(source.mFaces, source.HasFaces() ? source.mNumFaces : 0)) {
        corners.clear();
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= part.numbers.size()) {
                throw FormatError(index_out_of_range(index, part.numbers.size()));
            }
            corners.push_back(static_cast<std::uint32_t>(first_vertex + part.numbers[index]));
        }
        if (is_mirrored && !corners.empty()) {
            std::reverse(corners.begin() + 1, corners.end());
        }
        faces.add_polygon(corners);
    }
}

Mesh flattened(const aiScene& scene, const std::vector<SceneInstance>& instances, bool repeats_corners) {
    std::vector<ScenePart> parts;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        parts.push_back(scene_part(*mesh, repeats_corners));
    }
    std::size_t vertex_count = 0;
    std::size_t face_count = 0;
    for (const SceneInstance& instance : instances) {
        vertex_count += parts[instance.part].vertices.size();
        face_count += scene.mMeshes[instance.part]->mNumFaces;
    }
    MeshBuilder mesh(vertex_count, {&face_count, 1});
    std::size_t next = 0;
    for (const auto& [part, placement] : instances) {
        add_instance_faces(*scene.mMeshes[part], parts[part], next, placement.Determinant() < 0, mesh.faces(0));
        for (const auto& [x, y, z] : parts[part].vertices) {
            const aiVector3t<double> placed = placement * aiVector3t<double>(x, y, z);
            mesh.set_vertex(next++, {placed.x, placed.y, placed.z});
        }
    }
    return std::move(mesh).finish();
}

/// Assimp rounds every number to a float, which would shift or blur a model that lies far from the origin.
/// A glTF's vertices are floats already, so there only its nodes' shifts count.
void check_scene_precision(const Mesh& mesh, const std::vector<SceneInstance>& instances, bool has_float_vertices) {
    const Bounds box = bounds(mesh);
    double farthest = has_float_vertices ? 0 : std::max(length(box.min), length(box.max));
    for (const SceneInstance& instance : instances) {
        farthest = std::max(farthest, length({instance.placement.a4, instance.placement.b4, instance.placement.c4}));
    }
    const double rounding = farthest * std::numeric_limits<ai_real>::epsilon() / 2;
    if (rounding > 1e-3 && rounding > 1e-5 * box.diagonal()) {
        throw FormatError(fmt::format("the model lies {:.3g} from the origin, where Assimp's single precision may move "
                                      "it by {:.2g}: export it as PLY or OBJ, or nearer to the origin",
                                      farthest, rounding));
    }
}

void note_scene_extras(const aiScene& scene, MeshFile& file) {
    const auto any = [&](auto has) { return std::ranges::any_of(std::span(scene.mMeshes, scene.mNumMeshes), has); };
    file.passed_over = {"the scene's structure, units and materials"};
    pass_over(file, "normals", any(&aiMesh::HasNormals));
    pass_over(file, "colours", any([](const aiMesh* mesh) { return mesh->HasVertexColors(0); }));
    pass_over(file, "texture coordinates", any([](const aiMesh* mesh) { return mesh->HasTextureCoords(0); }));
    pass_over(file, "lines",
              any([](const aiMesh* mesh) { return (mesh->mPrimitiveTypes & aiPrimitiveType_LINE) != 0; }));
    pass_over(file, "animation", scene.HasAnimations() || any(&aiMesh::HasBones) || any(&aiMesh::mNumAnimMeshes));
}

/// Assimp fails on a GLB that has its data in its JSON and no binary chunk, as Open3D writes it.
bool is_glb_of_json_alone(const FileBytes& file) {
    std::string buffer;
    const std::string_view head = file.part(0, 20, buffer);
    return head.size() == 20 && head.starts_with("glTF") && head.ends_with("JSON") &&
           load<std::uint32_t, std::endian::little>(&head[12]) == file.size() - 20;
}

const aiScene* import_scene(Assimp::Importer& importer, FileBytes& file, const std::filesystem::path& path,
                            const std::string& extension, bool is_on_disk) {
    if (extension == ".3mf" && std::strtod("0.5", nullptr) != 0.5) {
        throw FormatError("Assimp would misread it in this program's locale: set LC_NUMERIC to \"C\"");
    }
    // Otherwise Assimp makes up a mesh for a scene that has none.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    if (is_glb_of_json_alone(file)) {
        return importer.ReadFileFromMemory(file.whole().data() + 20, file.size() - 20, 0, "gltf");
    }
    return is_on_disk ? importer.ReadFile(path.string(), 0)
                      : importer.ReadFileFromMemory(file.whole().data(), file.size(), 0, &extension[1]);
}

} // namespace

MeshFile read_scene(FileBytes& file, const std::filesystem::path& path, bool is_on_disk) {
    const std::string extension = lower_case(path.extension().string());
    Assimp::Importer importer;
    const aiScene* scene = import_scene(importer, file, path, extension, is_on_disk);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw FormatError(
            fmt::format("Assimp cannot read it: {}", scene ? "it has no scene" : importer.GetErrorString()));
    }
    // For these two, Assimp gives each corner its own vertex, and puts its own idea of units and axes in the root.
    const bool is_converted = extension == ".dae" || extension == ".fbx";
    const std::vector<SceneInstance> instances = scene_instances(
        *scene, is_converted ? SceneMatrix() : static_cast<SceneMatrix>(scene->mRootNode->mTransformation));
    MeshFile model{flattened(*scene, instances, is_converted)};
    check_scene_precision(model.mesh, instances, extension.starts_with(".gl"));
    note_scene_extras(*scene, model);
    return model;
}

} // namespace clbuf::mesh::detail
