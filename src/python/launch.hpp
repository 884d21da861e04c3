#pragma once

#include "call.hpp"

#include <clbuf/kernel.hpp>

namespace clbuf::python {

/// `clbuf.Kernel`.
struct PyKernel {
    Handle<Kernel> held;
};

/// Launches over the range that `given` starts with, on the rest of it and on the `named` arguments.
void launch(PyKernel& self, const py::args& given, const py::kwargs& named);

} // namespace clbuf::python
