#include "views.hpp"

#include "values.hpp"

namespace clbuf::python {
namespace {

RawView view_now(const PyView& self) {
    Call call;
    return self.in(call);
}

py::object view_object(const PyView& of, RawView part, const Layout& layout) {
    return py::cast(PyView{of.adopted, of.owner, layout, std::move(part)});
}

/// The elements that a slice or an index names.
RawView selected(const RawView& view, py::handle key) {
    const auto count = static_cast<py::ssize_t>(view.count());
    if (PySlice_Check(key.ptr())) {
        py::ssize_t start = 0;
        py::ssize_t stop = 0;
        py::ssize_t step = 0;
        py::ssize_t length = 0;
        if (!py::reinterpret_borrow<py::slice>(key).compute(count, &start, &stop, &step, &length)) {
            throw py::error_already_set();
        }
        if (step != 1) {
            refuse_argument("a view", "a run of neighbours, with a step of 1", key);
        }
        return view.view(start, length);
    }
    if (PyIndex_Check(key.ptr()) == 0 || PyBool_Check(key.ptr()) || py::isinstance<py::array>(key)) {
        refuse_argument("an index", "a whole number or a slice (gather() takes many)", key);
    }
    const py::ssize_t index = PyNumber_AsSsize_t(key.ptr(), PyExc_IndexError);
    if (PyErr_Occurred() != nullptr) {
        throw py::error_already_set();
    }
    if (index < -count || index >= count) {
        throw py::index_error(fmt::format("index {} is outside the {} elements", index, count));
    }
    return view.view(index < 0 ? index + count : index, 1);
}

py::object get_item(PyView& self, Given key) {
    Call call;
    const RawView part = selected(self.in(call), key);
    if (PySlice_Check(key.ptr())) {
        return view_object(self, part, self.layout);
    }
    return download(part, self.layout)[py::int_(0)];
}

void fill_with(const RawView& view, const py::array& pattern) {
    const HostInput values = host_input(pattern);
    without_gil([&] { view.fill(values); });
}

void upload_to(const RawView& view, const Layout& layout, py::handle data) {
    const py::array array = to_elements(data, "the data", layout);
    const HostInput values = host_input(array);
    without_gil([&] { view.upload(values); });
}

void set_item(PyView& self, Given key, Given value) {
    Call call;
    const RawView part = selected(self.in(call), key);
    if (py::isinstance<PyView>(value)) {
        const RawView source = value.cast<PyView&>().in(call);
        return without_gil([&] { part.copy_from(source); });
    }
    const py::array array = to_array(value, "the value", self.layout.dtype);
    array.ndim() == 0 || shape_of(array) == self.layout.element ? fill_with(part, array)
                                                                : upload_to(part, self.layout, array);
}

void upload(PyView& self, Given data) {
    Call call;
    upload_to(self.in(call), self.layout, data);
}

void fill(PyView& self, Given value) {
    Call call;
    fill_with(self.in(call), to_array(value, "value", self.layout.dtype));
}

py::object download_method(PyView& self, Given out) {
    Call call;
    return download(self.in(call), self.layout, out);
}

py::object as_array(PyView& self, Given dtype, Given copy) {
    if (copy.is(py::bool_(false))) {
        throw ArgumentError("an array of a buffer is a copy; map() gives one that is not");
    }
    const py::object array = download_method(self, py::none());
    return dtype.is_none() ? array : array.attr("astype")(dtype, "copy"_a = false);
}

py::object reinterpret(PyView& self, Given dtype, Given element) {
    Call call;
    const std::vector<std::size_t> lengths = to_counts(element, "element");
    const Layout layout{to_dtype(dtype), Shape(lengths.begin(), lengths.end())};
    return view_object(self, self.in(call).as(layout.type(), layout.element_size()), layout);
}

py::object describe(PyView& self) {
    const char* const kind = self.part ? "View" : "Buffer";
    try {
        const RawView view = view_now(self);
        const std::string name = view.name().empty() ? "" : fmt::format(" '{}'", view.name());
        return text_object(fmt::format("<clbuf.{}{} of {} {}>", kind, name,
                                       fmt::join(self.layout.shape(view.count()), " x "), text_of(self.layout.dtype)));
    } catch (const Error& error) {
        return text_object(fmt::format("<clbuf.{}: {}>", kind, error.what()));
    }
}

} // namespace

RawView PyView::in(Call& call) const {
    call.use(owner);
    return part ? *part : static_cast<Held<Buffer>&>(*owner).get().view();
}

PyView& to_view(py::handle given, std::string_view name) {
    return to_instance<PyView>(given, name, "a clbuf.Buffer or a view of one");
}

py::array download(const RawView& view, const Layout& layout, py::handle out) {
    py::array array = to_destination(out, layout.dtype, layout.shape(view.count()));
    const HostOutput values = host_output(array);
    without_gil([&] { view.download(values); });
    return array;
}

Destination::Destination(Call& call, Given out, const Handle<Context>& context, const Layout& layout)
    : object(out.is_none() ? py::cast(PyBuffer::uninitialized(context, layout)) : out),
      output(py::isinstance<PyBuffer>(object) ? RawOutput(call.changing(object.cast<PyBuffer&>().held()))
                                              : RawOutput(to_view(object, "out").in(call))) {}

void bind_views(ViewClass& type) {
    define_property(type, "dtype", "The type of one value.",
                    [](PyView& self) -> py::object { return self.layout.dtype; });
    define_property(type, "shape", "The number of elements, and then the shape of one.",
                    [](PyView& self) { return shape_object(self.layout.shape(view_now(self).count())); });
    define_property(type, "nbytes", "The size of all elements in bytes.",
                    [](PyView& self) -> py::object { return py::int_(view_now(self).size_bytes()); });
    define_property(type, "name", "What errors, memory reports and traces call the buffer.",
                    [](PyView& self) { return text_object(view_now(self).name()); });
    define_property(type, "context", "The context that it belongs to.",
                    [](PyView& self) { return py::cast(PyContext{self.context()}); });
    define_property(type, "writable", "Whether it may be written.",
                    [](PyView& self) -> py::object { return py::bool_(!view_now(self).is_const()); });
    define(type, "__len__", "", [](PyView& self) -> py::object { return py::int_(view_now(self).count()); });
    define(type, "__getitem__", "A slice is a view, and an index downloads one element.", get_item);
    define(type, "__setitem__", "Fills with a value or an element, uploads an array, or copies a view.", set_item);
    define(type, "__iter__", "",
           [](PyView& self) -> py::object { return py::iter(download_method(self, py::none())); });
    define(type, "__array__", "Downloads a copy.", as_array, unset("dtype"), unset("copy"));
    define(type, "__repr__", "", describe);
    define(type, "upload", "Writes exactly len(self) elements. On return, `data` may be changed.", upload, "data"_a);
    define(type, "download", "Waits for the elements, and returns them in a new array or in `out`.", download_method,
           unset("out"));
    define(type, "fill", "Sets every value to one value, or every element to one element.", fill, "value"_a);
    define(type, "reinterpret", "Gives a view of the same bytes as elements of another type and shape.", reinterpret,
           "dtype"_a, "element"_a = py::tuple());
    define(type, "as_const", "Gives a view of the same elements, for reading only.",
           [](PyView& self) { return view_object(self, view_now(self).as_const(), self.layout); });
}

} // namespace clbuf::python
