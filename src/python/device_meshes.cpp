#include "meshes.hpp"
#include "values.hpp"

namespace clbuf::python {
namespace {

using mesh::DeviceMesh;

PyDeviceMesh upload_mesh(Given context, Given given, Given origin, Given weld_tolerance) {
    Call call;
    const Handle<Context> held = call.context(context);
    const auto source = to_mesh(given, "mesh");
    const mesh::DeviceMeshOptions options{maybe(to_point, origin, "origin"),
                                          maybe(to_real, weld_tolerance, "weld_tolerance")};
    return {hold("the mesh", held, without_gil([&] { return DeviceMesh(held->get(), *source, options); }))};
}

/// Has the mesh compute something. Its lock is held meanwhile, so this thread must stay free for signal handlers.
void compute(Call& call, PyDeviceMesh& self, const std::function<void(const DeviceMesh&)>& work) {
    const DeviceMesh& held = call.reading(self.held);
    run_monitored(held.context(), py::none(), [&](const mesh::Monitor&) { work(held); });
}

/// A const view of one of the mesh's quantities.
py::object quantity(PyDeviceMesh& self, RawView (*get)(const DeviceMesh&)) {
    Call call;
    RawView view;
    compute(call, self, [&](const DeviceMesh& held) { view = get(held).as_const(); });
    const Shape element = view.element_size() == 1 ? Shape{} : Shape{static_cast<py::ssize_t>(view.element_size())};
    return py::cast(PyView{{}, self.held, {dtype_of(view.type().scalar), element}, view});
}

py::object area_of(PyDeviceMesh& self) {
    Call call;
    double area = 0;
    compute(call, self, [&](const DeviceMesh& held) { area = held.area(); });
    return py::float_(area);
}

py::object boundary_edges_of(PyDeviceMesh& self) {
    Call call;
    std::size_t count = 0;
    compute(call, self, [&](const DeviceMesh& held) { count = held.neighbours().boundary_edges; });
    return py::int_(count);
}

py::object one_rings_of(PyDeviceMesh& self) {
    return py::make_tuple(quantity(self, [](const DeviceMesh& held) -> RawView { return held.one_rings().starts; }),
                          quantity(self, [](const DeviceMesh& held) -> RawView { return held.one_rings().vertices; }));
}

void update_positions(PyDeviceMesh& self, Given positions) {
    Call call;
    DeviceMesh& held = call.changing(self.held);
    if (py::isinstance<PyView>(positions)) {
        const BufferView<const float> source(to_triples(call, positions, "positions", "float32"), 3);
        return without_gil(
            [&] { held.update_positions([&](const BufferView<float>& own) { own.copy_from(source); }); });
    }
    const Points points(positions, "positions");
    without_gil([&] {
        held.update_positions(
            [&](const BufferView<float>& own) { own.upload(mesh::recentred(points.rows, held.origin())); });
    });
}

py::object download_mesh(Given self) {
    Call call;
    const AnyMesh source(call, to_instance<PyDeviceMesh>(self, "self", "a DeviceMesh").context(), self, "self");
    return py::cast(PyMesh{without_gil([&] { return source.on_host(); })});
}

void bind_quantities(py::class_<PyDeviceMesh>& type) {
    define_property(type, "positions", "A view of N x 3 floats, relative to `origin`.", [](PyDeviceMesh& self) {
        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.positions(); });
    });
    define_property(type, "triangles", "A view of M x 3 indices.", [](PyDeviceMesh& self) {
        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.triangles(); });
    });
    define_property(type, "vertex_normals", "A view of outward unit normals; zero for a vertex that has none.",
                    [](PyDeviceMesh& self) {
                        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.vertex_normals(); });
                    });
    define_property(type, "areas", "A view of each triangle's area; zero for a duplicate.", [](PyDeviceMesh& self) {
        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.areas(); });
    });
    define_property(type, "edges", "A view of each edge's lower and higher vertex.", [](PyDeviceMesh& self) {
        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.edges(); });
    });
    define_property(
        type, "across", "A view of the side that each side 3 * t + k joins, or 2**32 - 1.", [](PyDeviceMesh& self) {
            return quantity(self, [](const DeviceMesh& held) -> RawView { return held.neighbours().across; });
        });
    define_property(type, "on_boundary", "A view of 1 for each vertex on an open edge.", [](PyDeviceMesh& self) {
        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.neighbours().on_boundary; });
    });
    define_property(type, "body_labels", "A view of the number of each triangle's connected body.",
                    [](PyDeviceMesh& self) {
                        return quantity(self, [](const DeviceMesh& held) -> RawView { return held.bodies().labels; });
                    });
    define_property(type, "one_rings",
                    "Views (starts, vertices): v's neighbours are vertices[starts[v]:starts[v + 1]].", one_rings_of);
    define_property(type, "area", "The sum of `areas`.", area_of);
    define_property(type, "boundary_edges", "The number of open edges: zero for a closed mesh.", boundary_edges_of);
}

} // namespace

void bind_device_meshes(py::module_& module) {
    py::class_<PyDeviceMesh> type(
        module, "DeviceMesh",
        "A mesh or point cloud on the device. Each quantity is computed when it is first asked "
        "for, and kept.\n\nArrays of points are in the mesh's own coordinates. Buffers of "
        "points are relative to `origin`.");
    refuse_pickling(type);
    type.def(py::init(&upload_mesh), Entering(), "context"_a, "mesh"_a, py::kw_only(), unset("origin"),
             unset("weld_tolerance"));
    define_property(type, "origin", "What the device's coordinates are relative to, so that floats lose no detail.",
                    [](PyDeviceMesh& self) { return point_object(self.held->get().origin()); });
    bind_quantities(type);
    define(type, "update_positions", "Moves the vertices, and drops what depends on them.", update_positions,
           "positions"_a);
    define(type, "download", "Gives it as a Mesh, to the precision of floats.", download_mesh);
    define(type, "__repr__", "", [](PyDeviceMesh& self) {
        const std::string name = self.context()->get().device().name;
        return text_object(fmt::format("<clbuf.mesh.DeviceMesh on {}>", name));
    });
}

} // namespace clbuf::python
