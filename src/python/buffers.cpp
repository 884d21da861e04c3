#include "values.hpp"
#include "views.hpp"

namespace clbuf::python {
namespace {

BufferOptions to_buffer_options(const Layout& layout, Given name) {
    return {.element_size = layout.element_size(), .name = to_text(name, "name")};
}

PyBuffer copy_to_device(Given context, Given data, Given dtype, Given name) {
    Call call;
    const Handle<Context> held = call.context(context);
    const py::array array = to_array(data, "data", dtype.is_none() ? dtype : py::object(to_dtype(dtype)), true);
    const Layout layout = Layout::of_rows(array);
    const BufferOptions options = to_buffer_options(layout, name);
    const HostInput values = host_input(array);
    return {held, layout, without_gil([&] {
                Buffer buffer(held->get(), values.type, 0, options);
                buffer.assign(values);
                return buffer;
            })};
}

PyBuffer make_buffer(Given context, Given shape, Given dtype, Given name, bool is_zeroed) {
    Call call;
    const Handle<Context> held = call.context(context);
    const auto [layout, count] = Layout::parse(shape, dtype);
    const BufferOptions options = to_buffer_options(layout, name);
    const ValueType type = layout.type();
    return {held, layout, without_gil([&, size = count] {
                return is_zeroed ? Buffer(held->get(), type, size, options)
                                 : Buffer(held->get(), type, size, uninitialized, options);
            })};
}

PyBuffer adopt_buffer(Given context, Given memory, Given dtype, Given element, Given name) {
    Call call;
    const Handle<Context> held = call.context(context);
    const std::vector<std::size_t> lengths = to_counts(element, "element");
    const Layout layout{to_dtype(dtype), Shape(lengths.begin(), lengths.end())};
    const BufferOptions options = to_buffer_options(layout, name);
    const ValueType type = layout.type();
    auto* const handle = static_cast<cl_mem>(to_handle(memory, "memory", "MemoryObjectHolder"));
    PyBuffer buffer(held, layout, without_gil([&] { return Buffer(held->get(), handle, type, options); }));
    buffer.adopted = memory;
    return buffer;
}

/// Changes the buffer without the GIL.
template <class Change>
void change_buffer(PyBuffer& self, const Change& change) {
    Call call;
    Buffer& buffer = call.changing(self.held());
    without_gil([&] { change(buffer); });
}

void assign(PyBuffer& self, Given data) {
    if (py::isinstance<PyView>(data)) {
        Call call;
        const RawView source = data.cast<PyView&>().in(call);
        Buffer& buffer = call.changing(self.held());
        return without_gil([&] { buffer.copy_from(source); });
    }
    const py::array array = to_elements(data, "data", self.layout);
    change_buffer(self, [values = host_input(array)](Buffer& buffer) { buffer.assign(values); });
}

void append(PyBuffer& self, Given data) {
    const py::array array = to_elements(data, "data", self.layout);
    change_buffer(self, [values = host_input(array)](Buffer& buffer) { buffer.append(values); });
}

void resize(PyBuffer& self, Given count) {
    change_buffer(self, [size = to_count(count, "count")](Buffer& buffer) { buffer.resize(size); });
}

void reserve(PyBuffer& self, Given capacity) {
    change_buffer(self, [size = to_count(capacity, "capacity")](Buffer& buffer) { buffer.reserve(size); });
}

void release_buffer(PyBuffer& self) {
    Call call;
    Buffer& buffer = call.changing(self.held());
    const WithoutGil released(false);
    buffer.release();
}

} // namespace

PyBuffer PyBuffer::uninitialized(const Handle<Context>& context, const Layout& elements, std::size_t count) {
    const ValueType type = elements.type();
    const BufferOptions options{.element_size = elements.element_size()};
    return {context, elements,
            without_gil([&] { return Buffer(context->get(), type, count, clbuf::uninitialized, options); })};
}

void bind_buffers(py::module_& module) {
    ViewClass view(module, "View", "A run of a buffer's elements. It stays valid when the buffer grows or moves.");
    refuse_pickling(view);
    bind_views(view);
    bind_loans(view);
    bind_transfers(module, view);

    py::class_<PyBuffer, PyView> type(
        module, "Buffer",
        "A resizable array on the device, made as a copy of `data`, whose rows are its elements.\n\n"
        "A `dtype` converts the data, and may round floats. `with` releases the buffer at the end.");
    type.def(py::init(&copy_to_device), Entering(), "context"_a, "data"_a, unset("dtype"), py::kw_only(),
             "name"_a = "");
    define_static(
        type, "zeros", "Makes a buffer of zeroes.",
        [](Given context, Given shape, Given dtype, Given name) {
            return make_buffer(context, shape, dtype, name, true);
        },
        "context"_a, "shape"_a, "dtype"_a = "float32", py::kw_only(), "name"_a = "");
    define_static(
        type, "empty", "Makes a buffer with any contents.",
        [](Given context, Given shape, Given dtype, Given name) {
            return make_buffer(context, shape, dtype, name, false);
        },
        "context"_a, "shape"_a, "dtype"_a = "float32", py::kw_only(), "name"_a = "");
    define_static(type, "adopt", "Wraps a pyopencl.Buffer with no copy. It cannot grow beyond that allocation.",
                  adopt_buffer, "context"_a, "memory"_a, "dtype"_a, "element"_a = py::tuple(), py::kw_only(),
                  "name"_a = "");
    define_property(type, "capacity", "The number of elements that fit without a new allocation.",
                    [](PyBuffer& self) -> py::object { return py::int_(Call().reading(self.held()).capacity()); });
    define_property(type, "released", "Whether it or its context has been released.",
                    [](PyBuffer& self) -> py::object { return py::bool_(self.held()->get().is_released()); });
    define(type, "assign", "Resizes to fit an array or a view, and copies it.", assign, "data"_a);
    define(type, "append", "Uploads more elements after the last, with amortised growth.", append, "data"_a);
    define(type, "resize", "Keeps the contents, and zeroes what is new.", resize, "count"_a);
    define(type, "reserve", "Raises the capacity to this many elements.", reserve, "capacity"_a);
    define(type, "shrink_to_fit", "Returns spare capacity to the pool.",
           [](PyBuffer& self) { change_buffer(self, [](Buffer& buffer) { buffer.shrink_to_fit(); }); });
    define(type, "release", "Returns the memory to the pool. Later use is an error.", release_buffer);
    define(type, "__enter__", "",
           [](PyBuffer& self) -> py::object { return py::cast(&self, py::return_value_policy::reference); });
    define(type, "__exit__", "", [](PyBuffer& self, const py::args&) { release_buffer(self); });
}

} // namespace clbuf::python
