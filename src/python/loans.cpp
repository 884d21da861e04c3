// Mappings, and buffers that are lent to PyOpenCL. The `with` blocks around both are in Python files.

#include "values.hpp"
#include "views.hpp"

#include <clbuf/lasting_mapping.hpp>

namespace clbuf::python {
namespace {

/// A function that ends a loan. The loan also ends when its last holder goes.
py::object ending(std::function<void()> end) {
    return py::cpp_function(std::move(end), Entering());
}

py::object map_view(PyView& self, Given writable) {
    Call call;
    const RawView view = self.in(call);
    const bool writes = to_flag(writable, "writable") && !view.is_const();
    const auto mapping = hold("the mapping", self.context(),
                              without_gil([&] { return LastingMapping(writes ? view : RawView(view.as_const())); }));
    const py::array array = array_over(self.layout.dtype, self.layout.shape(view.count()),
                                       mapping->get().bytes().data(), keeper_of(mapping), writes);
    return from_package("clbuf.loans", "Mapping")(array, ending([mapping] {
                                                      Call unmapping;
                                                      LastingMapping& ended = unmapping.changing(mapping);
                                                      const WithoutGil released(false);
                                                      ended.unmap();
                                                  }));
}

py::object borrow_view(PyView& self, Given queue) {
    Call call;
    const RawView view = self.in(call);
    auto* const commands = static_cast<cl_command_queue>(to_handle(queue, "queue", "CommandQueue"));
    const auto loan = hold("the loan", self.context(), without_gil([&] { return view.borrow(commands); }));
    const auto address = reinterpret_cast<std::uintptr_t>(loan->get().native());
    // PyOpenCL's object outlives the loan, and such a driver would crash when that is destroyed.
    const bool lends_copy = self.context()->get().device().quirks.minds_overlaps;
    return from_package("clbuf.loans", "Loan")(queue, address, lends_copy, !view.is_const(), ending([loan] {
                                                   Call returning;
                                                   Borrow& ended = returning.changing(loan);
                                                   const WithoutGil released(false);
                                                   ended = {};
                                               }));
}

} // namespace

void bind_loans(ViewClass& type) {
    define(type, "map", "In `with view.map() as array:`, gives the elements as an array, with no copy on a CPU.",
           map_view, py::kw_only(), "writable"_a = true);
    define(type, "borrow", "In `with view.borrow(queue) as memory:`, gives a pyopencl.Buffer for commands on `queue`.",
           borrow_view, "queue"_a);
}

} // namespace clbuf::python
