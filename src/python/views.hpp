#pragma once

#include "arrays.hpp"
#include "call.hpp"

#include <clbuf/algorithm/output.hpp>
#include <clbuf/raw_buffer.hpp>

namespace clbuf::python {

/// `clbuf.View`. It keeps its buffer alive, as a slice of a NumPy array does.
struct PyView {
    /// PyOpenCL's object behind an adopted buffer, whose pool would otherwise hand the memory out again.
    py::object adopted;
    /// The buffer, or the mesh that has it.
    std::shared_ptr<Shared> owner;
    Layout layout;
    /// A Buffer has none, since it is all of its owner at any size.
    std::optional<RawView> part;

    /// Gives the elements, for the length of a call.
    RawView in(Call& call) const;
    Handle<Context> context() const { return std::static_pointer_cast<Held<Context>>(owner->parent); }
};

/// `clbuf.Buffer`.
struct PyBuffer : PyView {
    PyBuffer(const Handle<Context>& context, Layout elements, Buffer buffer)
        : PyView{{}, hold("the buffer", context, std::move(buffer)), std::move(elements)} {}

    /// Makes `count` elements with any contents.
    static PyBuffer uninitialized(const Handle<Context>& context, const Layout& elements, std::size_t count = 0);

    Handle<Buffer> held() const { return std::static_pointer_cast<Held<Buffer>>(owner); }
};

PyView& to_view(py::handle given, std::string_view name);

/// Downloads into a new array, or into `out`.
py::array download(const RawView& view, const Layout& layout, py::handle out = py::none());

/// The argument `out` of a function that writes a buffer, which is resized, or a view. For None, it makes a buffer.
struct Destination {
    Destination(Call& call, Given out, const Handle<Context>& context, const Layout& layout);

    py::object object;
    RawOutput output;
};

using ViewClass = py::class_<PyView>;

/// These add methods to `clbuf.View`, and the classes that those return.
void bind_views(ViewClass& type);
void bind_loans(ViewClass& type);
void bind_transfers(py::module_& module, ViewClass& type);

} // namespace clbuf::python
