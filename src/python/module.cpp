#include "binding.hpp"

#include <clbuf/error.hpp>

#include <system_error>

namespace clbuf::python {
namespace {

void raise(const py::object& error) {
    PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
}

void raise(const char* type, const std::exception& error) {
    raise(from_package("clbuf", type)(text_object(error.what())));
}

void translate(std::exception_ptr thrown) {
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const ArgumentError& error) {
        raise("ArgumentError", error);
    } catch (const BuildError& error) {
        raise("BuildError", error);
    } catch (const OutOfMemory& error) {
        raise("OutOfMemory", error);
    } catch (const OutOfBounds& error) {
        raise("OutOfBounds", error);
    } catch (const DriverError& error) {
        raise(from_package("clbuf", "DriverError")(text_object(error.what()), error.code()));
    } catch (const Error& error) {
        raise("Error", error);
    } catch (const std::system_error& error) {
        raise(py::handle(PyExc_OSError)(error.code().default_error_condition().value(), text_object(error.what())));
    }
}

/// The names go straight into the packages, so that they print as `clbuf.Buffer`.
void bind_all() {
    py::register_local_exception_translator(translate);
    py::module_ core = py::module_::import("clbuf");
    core.attr("__version__") = CLBUF_VERSION;
    for (const auto bind :
         {bind_calls, bind_devices, bind_contexts, bind_buffers, bind_images, bind_kernels, bind_primitives}) {
        bind(core);
    }
    py::module_ mesh = py::module_::import("clbuf.mesh");
    for (const auto bind : {bind_meshes, bind_device_meshes, bind_queries, bind_comparisons, bind_studies}) {
        bind(mesh);
    }
}

} // namespace
} // namespace clbuf::python

PYBIND11_MODULE(_native, module) {
    module.doc() = "Fills the packages clbuf and clbuf.mesh.";
    clbuf::python::bind_all();
}
