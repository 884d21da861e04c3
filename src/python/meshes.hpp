#pragma once

// What the bindings of the mesh library share.

#include "views.hpp"

#include <clbuf/buffer.hpp>
#include <clbuf/mesh.hpp>

#include <functional>

namespace clbuf::python {

/// `clbuf.mesh.Mesh`. It never changes, so any thread may read it.
struct PyMesh {
    std::shared_ptr<const mesh::Mesh> mesh;
};

/// `clbuf.mesh.DeviceMesh`.
struct PyDeviceMesh {
    Handle<mesh::DeviceMesh> held;

    Handle<Context> context() const { return std::static_pointer_cast<Held<Context>>(held->parent); }
};

/// An argument that is a Mesh or a DeviceMesh. Its functions are for use without the GIL.
class AnyMesh {
public:
    AnyMesh(Call& call, const Handle<Context>& context, py::handle given, std::string_view name);

    /// Null for a DeviceMesh.
    const mesh::Mesh* host() const { return host_.get(); }
    mesh::DeviceMesh on_device() const;
    std::shared_ptr<const mesh::Mesh> on_host() const;

private:
    Handle<Context> context_;
    std::shared_ptr<const mesh::Mesh> host_;
    Handle<mesh::DeviceMesh> device_;
};

/// Does long work on another thread, and on this one's queue. Meanwhile this thread reports to the argument `progress`
/// and answers Ctrl-C. What either raises stops the work after its current step.
void run_monitored(const Context& context, py::handle progress, const std::function<void(const mesh::Monitor&)>& work);

/// Makes one of the dataclasses of `clbuf.mesh.results`.
py::object mesh_record(const char* type, std::initializer_list<Field> fields);

std::shared_ptr<const mesh::Mesh> to_mesh(py::handle given, std::string_view name);
py::object mesh_object(mesh::Mesh mesh);

/// An N x 3 array of doubles, and its rows.
struct Points {
    Points(py::handle given, std::string_view name);

    py::array array;
    std::span<const mesh::Point> rows;
};

mesh::Point to_point(py::handle given, std::string_view name);
py::object point_object(const mesh::Point& point);

/// Transforms are 4 x 4 matrices in Python.
mesh::Transform to_transform(py::handle given, std::string_view name);
py::object transform_object(const mesh::Transform& transform);

/// An array over a vector that `keeper` keeps alive.
template <class T>
py::object values_object(const std::vector<T>& values, const char* dtype, py::handle keeper) {
    return array_over(py::dtype(dtype), {std::ssize(values)}, values.data(), keeper, false);
}

/// A buffer or view of N x 3 values of this type.
RawView to_triples(Call& call, py::handle given, std::string_view name, const char* dtype);

/// Reads the options of an alignment from keywords.
mesh::AlignOptions to_align_options(const py::dict& keywords);
/// Reads the argument `align`: False, True, or a dict of those keywords.
std::optional<mesh::AlignOptions> to_optional_alignment(py::handle given);
py::object alignment_object(const mesh::Alignment& alignment);
py::object deviation_object(const mesh::Deviation& deviation, py::handle keeper);

/// The method behind `Comparison.heat_map()`.
py::object comparison_painter(Given context, Given a, Given b, const mesh::CompareOptions& options,
                              const std::shared_ptr<const mesh::Comparison>& comparison);
void bind_pictures(py::module_& module);

} // namespace clbuf::python
