#pragma once

// How functions are given to pybind11. They take and return plain objects, which values.hpp converts. So errors name
// the argument, nothing is narrowed, and few templates are compiled.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>

namespace clbuf::python {

namespace py = pybind11;
using namespace pybind11::literals;

/// An argument as Python gave it.
using Given = const py::object&;

/// Surrounds each call from Python. It keeps the interpreter from exiting meanwhile, and at the end passes on what the
/// library has logged.
class Entry {
public:
    Entry();
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry(); // NOLINT(bugprone-exception-escape): only a lack of memory can make passing on the log throw.
};

using Entering = py::call_guard<Entry>;

/// Adds a function to a module, or a method to a class. `function` is a function, or a lambda with no captures.
template <class Scope, class Function, class... Arguments>
void define(Scope& scope, const char* name, const char* doc, Function function, const Arguments&... arguments) {
    scope.def(name, +function, py::doc(doc), Entering(), arguments...);
}

template <class Class, class Function, class... Arguments>
void define_static(Class& type, const char* name, const char* doc, Function function, const Arguments&... arguments) {
    type.def_static(name, +function, py::doc(doc), Entering(), arguments...);
}

template <class Class>
void define_property(Class& type, const char* name, const char* doc, py::object (*get)(typename Class::type&)) {
    type.def_property_readonly(name, py::cpp_function(get, Entering()), doc);
}

/// An optional argument that defaults to None.
py::arg_v unset(const char* name);

/// Has pickle and copy say why an object of this class stays in its process.
void refuse_pickling(const py::handle& type);

/// Imports a name from one of the package's Python files.
py::object from_package(const char* module, const char* name);

/// A named value of a record.
struct Field {
    Field(const char* key, py::object object) : name(key), value(std::move(object)) {}
    Field(const char* key, double number);
    Field(const char* key, std::size_t number);
    Field(const char* key, bool flag);
    Field(const char* key, const std::string& text);

    const char* name;
    py::object value;
};

/// Makes one of the dataclasses of `clbuf.results`, or of `module`.
py::object record(const char* type, std::initializer_list<Field> fields, const char* module = "clbuf.results");

/// Decodes UTF-8. A stray byte, such as a file's name may hold, becomes an escape.
py::object text_object(std::string_view text);

/// What `str()` gives.
std::string text_of(py::handle object);

template <class T>
std::string printed(const T& value) {
    std::ostringstream stream;
    stream << value;
    return std::move(stream).str();
}

template <class Items, class Convert>
py::object list_of(const Items& items, const Convert& convert) {
    py::list list;
    for (const auto& item : items) {
        list.append(convert(item));
    }
    return list;
}

template <class T, class Convert>
py::object none_or(const std::optional<T>& value, const Convert& convert) {
    return value ? py::object(convert(*value)) : py::object(py::none());
}

// Each of these adds one topic to `clbuf` or to `clbuf.mesh`.
void bind_calls(py::module_& module);
void bind_devices(py::module_& module);
void bind_contexts(py::module_& module);
void bind_buffers(py::module_& module);
void bind_images(py::module_& module);
void bind_kernels(py::module_& module);
void bind_primitives(py::module_& module);
void bind_meshes(py::module_& module);
void bind_device_meshes(py::module_& module);
void bind_queries(py::module_& module);
void bind_comparisons(py::module_& module);
void bind_studies(py::module_& module);

} // namespace clbuf::python
