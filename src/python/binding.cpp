#include "binding.hpp"

namespace clbuf::python {

py::arg_v unset(const char* name) {
    return {name, py::none()};
}

void refuse_pickling(const py::handle& type) {
    type.attr("__reduce__") = from_package("clbuf._glue", "refuse_pickling");
}

py::object from_package(const char* module, const char* name) {
    return py::module_::import(module).attr(name);
}

Field::Field(const char* key, double number) : Field(key, py::object(py::float_(number))) {}
Field::Field(const char* key, std::size_t number) : Field(key, py::object(py::int_(number))) {}
Field::Field(const char* key, bool flag) : Field(key, py::object(py::bool_(flag))) {}
Field::Field(const char* key, const std::string& text) : Field(key, text_object(text)) {}

py::object record(const char* type, std::initializer_list<Field> fields, const char* module) {
    const py::dict keywords;
    for (const Field& field : fields) {
        keywords[field.name] = field.value;
    }
    return from_package(module, type)(**keywords);
}

std::string text_of(py::handle object) {
    return py::str(object);
}

py::object text_object(std::string_view text) {
    PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
    if (decoded == nullptr) {
        throw py::error_already_set();
    }
    return py::reinterpret_steal<py::object>(decoded);
}

} // namespace clbuf::python
