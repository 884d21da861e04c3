// Pinned memory and asynchronous transfers.

#include "values.hpp"
#include "views.hpp"

namespace clbuf::python {
namespace {

/// `clbuf.PinnedBuffer`.
struct PyPinned {
    Handle<PinnedMemory> held;
    Layout layout;
    std::size_t count;
};

/// `clbuf.Transfer`.
struct PyTransfer {
    Handle<Transfer> held;
    /// Where a download goes.
    std::optional<PyPinned> destination;
};

PyPinned allocate_pinned(const Handle<Context>& context, const Layout& layout, std::size_t count, bool is_zeroed) {
    const ValueType item = layout.element_type();
    return {hold("the pinned buffer", context, without_gil([&] {
                     return is_zeroed ? PinnedMemory(context->get(), count, item)
                                      : PinnedMemory(context->get(), count, item, uninitialized);
                 })),
            layout, count};
}

PyPinned make_pinned(Given context, Given shape, Given dtype) {
    Call call;
    const auto [layout, count] = Layout::parse(shape, dtype);
    return allocate_pinned(call.context(context), layout, count, true);
}

py::object pinned_array(PyPinned& self) {
    Call call;
    PinnedMemory& memory = call.reading(self.held);
    const std::span<std::byte> bytes = without_gil([&] { return memory.bytes(); });
    return array_over(self.layout.dtype, self.layout.shape(self.count), bytes.data(), keeper_of(self.held), true);
}

/// The library judges structs by size alone, but NumPy knows their fields.
void require_same_dtype(const PyPinned& pinned, const PyView& view) {
    if (!pinned.layout.dtype.equal(view.layout.dtype) || pinned.layout.element != view.layout.element) {
        throw ArgumentError(
            fmt::format("the pinned buffer's elements are {} {}, but the buffer's are {} {}",
                        std::string(py::repr(shape_object(pinned.layout.element))), text_of(pinned.layout.dtype),
                        std::string(py::repr(shape_object(view.layout.element))), text_of(view.layout.dtype)));
    }
}

py::object upload_async(PyView& self, Given data) {
    Call call;
    const RawView view = self.in(call);
    Transfer transfer;
    if (py::isinstance<PyPinned>(data)) {
        require_same_dtype(data.cast<PyPinned&>(), self);
        const PinnedMemory& pinned = call.reading(data.cast<PyPinned&>().held);
        transfer = without_gil([&] { return view.upload_async(pinned); });
    } else {
        const py::array array = to_elements(data, "data", self.layout);
        transfer = without_gil([&, values = host_input(array)] { return view.upload_async(values); });
    }
    return py::cast(PyTransfer{hold("the transfer", self.context(), std::move(transfer))});
}

py::object download_async(PyView& self, Given out) {
    Call call;
    const RawView view = self.in(call);
    const PyPinned pinned = out.is_none() ? allocate_pinned(self.context(), self.layout, view.count(), false)
                                          : to_instance<PyPinned>(out, "out", "a clbuf.PinnedBuffer");
    require_same_dtype(pinned, self);
    PinnedMemory& memory = call.reading(pinned.held);
    return py::cast(PyTransfer{
        hold("the transfer", self.context(), without_gil([&] { return view.download_async(memory); })), pinned});
}

py::object wait_for_transfer(PyTransfer& self) {
    Call call;
    const Transfer& transfer = call.reading(self.held);
    without_gil([&] { transfer.wait(); });
    return self.destination ? pinned_array(*self.destination) : py::none();
}

} // namespace

void bind_transfers(py::module_& module, ViewClass& type) {
    py::class_<PyPinned> pinned(module, "PinnedBuffer", "Page-locked host memory, which transfers at the full rate.");
    refuse_pickling(pinned);
    pinned.def(py::init(&make_pinned), Entering(), "context"_a, "shape"_a, "dtype"_a = "float32");
    define_property(pinned, "array", "The memory itself, once its transfers have ended. Ask anew after starting one.",
                    pinned_array);
    define(pinned, "__len__", "", [](PyPinned& self) -> py::object { return py::int_(self.count); });
    define(
        pinned, "__array__", "",
        [](PyPinned& self, Given dtype, Given copy) {
            return from_package("numpy", copy.is(py::bool_(true)) ? "array" : "asarray")(pinned_array(self), dtype);
        },
        unset("dtype"), unset("copy"));
    define(pinned, "__repr__", "", [](PyPinned& self) {
        return text_object(fmt::format("<clbuf.PinnedBuffer of {} {}>", fmt::join(self.layout.shape(self.count), " x "),
                                       text_of(self.layout.dtype)));
    });

    py::class_<PyTransfer> transfer(module, "Transfer", "A transfer under way. Dropping it neither waits nor cancels.");
    refuse_pickling(transfer);
    define(transfer, "ready", "Says whether it has ended.",
           [](PyTransfer& self) -> py::object { return py::bool_(Call().reading(self.held).ready()); });
    define(transfer, "wait", "Waits until it has ended. A download returns its array.", wait_for_transfer);
    define(transfer, "__repr__", "", [](PyTransfer& self) {
        return text_object(self.destination ? "<clbuf.Transfer from the device>" : "<clbuf.Transfer to the device>");
    });

    define(type, "upload_async", "Starts an upload. A PinnedBuffer is read in place; an array is copied at once.",
           upload_async, "data"_a);
    define(type, "download_async", "Starts a download, into a PinnedBuffer or into new pinned memory.", download_async,
           unset("out"));
}

} // namespace clbuf::python
