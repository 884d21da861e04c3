#include "meshes.hpp"
#include "values.hpp"

#include <clbuf/queue.hpp>

#include <atomic>
#include <cstring>
#include <future>

namespace clbuf::python {

AnyMesh::AnyMesh(Call& call, const Handle<Context>& context, py::handle given, std::string_view name)
    : context_(context) {
    if (py::isinstance<PyMesh>(given)) {
        host_ = given.cast<PyMesh&>().mesh;
        return;
    }
    device_ = to_instance<PyDeviceMesh>(given, name, "a Mesh or a DeviceMesh").held;
    if (device_->parent != context) {
        throw ArgumentError(fmt::format("{} belongs to another context", name));
    }
    call.use(device_);
}

mesh::DeviceMesh AnyMesh::on_device() const {
    return device_ ? device_->get() : mesh::DeviceMesh(context_->get(), *host_);
}

std::shared_ptr<const mesh::Mesh> AnyMesh::on_host() const {
    if (host_) {
        return host_;
    }
    const mesh::DeviceMesh& source = device_->get();
    mesh::Mesh copy{.triangles = std::vector<mesh::Triangle>(source.triangles().count())};
    source.triangles().download(copy.triangles);
    const mesh::Point& origin = source.origin();
    for (const auto& [x, y, z] : source.positions().as<std::array<float, 3>>().download()) {
        copy.vertices.push_back({origin[0] + x, origin[1] + y, origin[2] + z});
    }
    return std::make_shared<const mesh::Mesh>(std::move(copy));
}

void run_monitored(const Context& context, py::handle progress, const std::function<void(const mesh::Monitor&)>& work) {
    const py::object report = progress.is_none() ? py::none() : from_package("clbuf._glue", "reporter")(progress);
    std::atomic<double> done{0};
    std::stop_source stop;
    const mesh::Monitor monitor{[&done](double share) { done = share; }, stop.get_token()};
    std::future<void> job = std::async(std::launch::async, [&, queue = Queue::current(context)] {
        const QueueScope scope(queue);
        work(monitor);
    });
    try {
        while (without_gil([&] { return job.wait_for(std::chrono::milliseconds(50)); }) != std::future_status::ready) {
            check_signals();
            if (!report.is_none()) {
                report(done.load());
            }
        }
    } catch (...) {
        stop.request_stop();
        without_gil([&] { job.wait(); });
        throw;
    }
    job.get();
    if (!report.is_none()) {
        report(1.0);
    }
}

py::object mesh_record(const char* type, std::initializer_list<Field> fields) {
    return record(type, fields, "clbuf.mesh.results");
}

std::shared_ptr<const mesh::Mesh> to_mesh(py::handle given, std::string_view name) {
    return to_instance<PyMesh>(given, name, "a clbuf.mesh.Mesh").mesh;
}

py::object mesh_object(mesh::Mesh mesh) {
    return py::cast(PyMesh{std::make_shared<const mesh::Mesh>(std::move(mesh))});
}

Points::Points(py::handle given, std::string_view name)
    : array(from_package("clbuf._arrays", "triples")(given, text_object(name), "f8")),
      rows(static_cast<const mesh::Point*>(array.data()), array.shape(0)) {}

mesh::Point to_point(py::handle given, std::string_view name) {
    const py::array array = to_array(given, name, py::dtype("f8"));
    if (shape_of(array) != Shape{3}) {
        refuse_argument(name, "an x, y and z", given);
    }
    return *static_cast<const mesh::Point*>(array.data());
}

py::object point_object(const mesh::Point& point) {
    return new_array(py::dtype("f8"), Shape{3}, point.data());
}

mesh::Transform to_transform(py::handle given, std::string_view name) {
    const py::array array = to_array(given, name, py::dtype("f8"));
    if (shape_of(array) != Shape{4, 4}) {
        refuse_argument(name, "a 4 x 4 matrix", given);
    }
    return mesh::to_transform(*static_cast<const std::array<std::array<double, 4>, 4>*>(array.data()));
}

py::object transform_object(const mesh::Transform& transform) {
    return new_array(py::dtype("f8"), Shape{4, 4}, transform.matrix().data());
}

RawView to_triples(Call& call, py::handle given, std::string_view name, const char* dtype) {
    const PyView& view = to_view(given, name);
    if (!view.layout.dtype.equal(py::dtype(dtype)) || view.layout.element != Shape{3}) {
        throw ArgumentError(fmt::format("{} must be N x 3 {}, not {}", name, dtype, std::string(py::repr(given))));
    }
    return view.in(call);
}

} // namespace clbuf::python
