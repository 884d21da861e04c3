#pragma once

#include "call.hpp"

#include <clbuf/image.hpp>

namespace clbuf::python {

/// `clbuf.Image`.
struct PyImage {
    Handle<Image> held;
};

} // namespace clbuf::python
