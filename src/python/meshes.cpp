// Meshes on the host, and their files.

#include "meshes.hpp"

#include "values.hpp"

namespace clbuf::python {
namespace {

PyMesh make_mesh(Given vertices, Given triangles) {
    const Points points(vertices, "vertices");
    const py::array indices =
        from_package("clbuf._arrays", "triples")(triangles.is_none() ? py::tuple() : triangles, "triangles", "u4");
    const std::span faces(static_cast<const mesh::Triangle*>(indices.data()), indices.shape(0));
    return {without_gil([&] {
        mesh::Mesh made{{points.rows.begin(), points.rows.end()}, {faces.begin(), faces.end()}};
        mesh::used_vertices(made); // It checks the indices.
        return std::make_shared<const mesh::Mesh>(std::move(made));
    })};
}

py::object vertices_of(PyMesh& self) {
    const std::vector<mesh::Point>& rows = self.mesh->vertices;
    return array_over(py::dtype("f8"), {std::ssize(rows), 3}, rows.data(), keeper_of(self.mesh), false);
}

py::object triangles_of(PyMesh& self) {
    const std::vector<mesh::Triangle>& rows = self.mesh->triangles;
    return array_over(py::dtype("u4"), {std::ssize(rows), 3}, rows.data(), keeper_of(self.mesh), false);
}

py::object bounds_of(PyMesh& self) {
    const mesh::Bounds box = without_gil([&] { return mesh::bounds(*self.mesh); });
    return new_array(py::dtype("f8"), Shape{2, 3}, std::array{box.min, box.max}.data());
}

py::object read_file(Given path) {
    return mesh_object(without_gil([file = to_path(path, "path")] { return mesh::read_mesh(file); }));
}

py::object write_file(Given path, Given given, Given values, Given colours, Given vertices_only) {
    const std::filesystem::path file = to_path(path, "path");
    const auto written = to_mesh(given, "mesh");
    mesh::WriteOptions options{.vertices_only = to_flag(vertices_only, "vertices_only")};
    const py::dict columns = from_package("clbuf._arrays", "columns")(values);
    for (const auto& [name, column] : columns) {
        const auto array = py::reinterpret_borrow<py::array>(column);
        mesh::VertexValues& added = options.values.emplace_back(mesh::VertexValues{to_text(name, "a column's name")});
        if (item_size(array.dtype()) == sizeof(float)) {
            added.values = std::span(static_cast<const float*>(array.data()), array.size());
        } else {
            added.values = std::span(static_cast<const double*>(array.data()), array.size());
        }
    }
    const py::array rgb =
        from_package("clbuf._arrays", "triples")(colours.is_none() ? py::tuple() : colours, "colours", "u1");
    options.colours = std::span(static_cast<const mesh::Rgb*>(rgb.data()), rgb.shape(0));
    const mesh::WriteLosses losses = without_gil([&] { return mesh::write_mesh(file, *written, options); });
    return mesh_record("WriteLosses", {{"rounding", losses.rounding}, {"unused_vertices", losses.unused_vertices}});
}

py::object transform_mesh(PyMesh& self, Given matrix) {
    const mesh::Transform transform = to_transform(matrix, "matrix");
    return mesh_object(without_gil([&] { return mesh::transformed(*self.mesh, transform); }));
}

py::object crop_mesh(PyMesh& self, Given lowest, Given highest) {
    const mesh::Bounds box{to_point(lowest, "lowest"), to_point(highest, "highest")};
    return mesh_object(without_gil([&] { return mesh::cropped(*self.mesh, box); }));
}

py::object weld_mesh(Given context, Given given, Given tolerance) {
    Call call;
    const Context& device = call.context(context)->get();
    const auto source = to_mesh(given, "mesh");
    const std::optional<double> gap = maybe(to_real, tolerance, "tolerance");
    return mesh_object(without_gil([&] { return mesh::welded(device, *source, gap); }));
}

py::object orient_mesh(Given context, Given given) {
    Call call;
    const Context& device = call.context(context)->get();
    const auto source = to_mesh(given, "mesh");
    return mesh_object(without_gil([&] { return mesh::oriented(device, *source); }));
}

void write_matrix(Given path, Given matrix) {
    const mesh::Transform transform = to_transform(matrix, "matrix");
    without_gil([&, file = to_path(path, "path")] { mesh::write_transform(file, transform); });
}

} // namespace

void bind_meshes(py::module_& module) {
    py::class_<PyMesh> type(module, "Mesh",
                            "A copy of N x 3 vertices and of M x 3 indices, which never changes.\n\n"
                            "Without triangles it is a point cloud. A vertex that is not finite counts as missing.");
    type.def(py::init(&make_mesh), Entering(), "vertices"_a, unset("triangles"));
    define_property(type, "vertices", "A read-only N x 3 array of float64.", vertices_of);
    define_property(type, "triangles", "A read-only M x 3 array of uint32.", triangles_of);
    define_property(type, "bounds", "The lowest and the highest corner of the box around the used vertices.",
                    bounds_of);
    define_property(type, "area", "The sum of the triangles' areas.", [](PyMesh& self) -> py::object {
        return py::float_(without_gil([&] { return mesh::area(*self.mesh); }));
    });
    define(type, "transformed", "Gives the mesh moved by a 4 x 4 matrix, which may turn, shift, scale and mirror.",
           transform_mesh, "matrix"_a);
    define(type, "cropped", "Gives the points, or the whole triangles, that lie within a box.", crop_mesh, "lowest"_a,
           "highest"_a);
    define(type, "__reduce__", "", [](PyMesh& self) -> py::object {
        return py::make_tuple(py::type::of<PyMesh>(), py::make_tuple(vertices_of(self), triangles_of(self)));
    });
    define(type, "__repr__", "", [](PyMesh& self) {
        return text_object(fmt::format("<clbuf.mesh.Mesh of {} vertices and {} triangles>", self.mesh->vertices.size(),
                                       self.mesh->triangles.size()));
    });

    define(module, "read_mesh", "Reads a mesh, a point cloud or a scene, as the extension says.", read_file, "path"_a);
    define(module, "write_mesh",
           "Writes a PLY, OBJ, STL or point list, whole or not at all. `values` is a dict of a number for each vertex.",
           write_file, "path"_a, "mesh"_a, py::kw_only(), unset("values"), unset("colours"), "vertices_only"_a = false);
    define(
        module, "read_transform", "Reads a 4 x 4 matrix from four rows of four numbers.",
        [](Given path) {
            return transform_object(without_gil([file = to_path(path, "path")] { return mesh::read_transform(file); }));
        },
        "path"_a);
    define(module, "write_transform", "Writes a 4 x 4 matrix with all its digits.", write_matrix, "path"_a, "matrix"_a);
    define(module, "welded", "Gives the mesh with its seams closed, and without unused vertices.", weld_mesh,
           "context"_a, "mesh"_a, unset("tolerance"));
    define(module, "oriented", "Gives the mesh with its triangles turned to face outwards.", orient_mesh, "context"_a,
           "mesh"_a);
    define(
        module, "limit_threads", "Limits the host threads that read, write and prepare meshes. None undoes that.",
        [](Given most) { mesh::limit_threads(maybe(to_unsigned, most, "most")); }, "most"_a);
}

} // namespace clbuf::python
