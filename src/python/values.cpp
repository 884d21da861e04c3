#include "values.hpp"

#include <algorithm>
#include <limits>

namespace clbuf::python {

void refuse_argument(std::string_view name, std::string_view wanted, py::handle given) {
    const std::string shown = py::str(from_package("reprlib", "repr")(given));
    throw ArgumentError(fmt::format("{} must be {}, not {}", name, wanted, shown));
}

std::size_t to_count(py::handle given, std::string_view name) {
    const auto whole = py::reinterpret_steal<py::object>(PyNumber_Index(given.ptr()));
    const Py_ssize_t count = whole ? PyLong_AsSsize_t(whole.ptr()) : -1;
    if (count < 0) {
        PyErr_Clear();
        refuse_argument(name, "a whole number from 0 to sys.maxsize", given);
    }
    return static_cast<std::size_t>(count);
}

unsigned to_unsigned(py::handle given, std::string_view name) {
    const std::size_t count = to_count(given, name);
    if (count > std::numeric_limits<unsigned>::max()) {
        refuse_argument(name, "less than 2**32", given);
    }
    return static_cast<unsigned>(count);
}

std::vector<std::size_t> to_counts(py::handle given, std::string_view name) {
    if (!py::isinstance<py::iterable>(given)) {
        return {to_count(given, name)};
    }
    std::vector<std::size_t> counts;
    for (const py::handle item : to_list(given, name)) {
        counts.push_back(to_count(item, name));
    }
    return counts;
}

double to_real(py::handle given, std::string_view name) {
    if (!py::isinstance(given, from_package("numbers", "Real"))) {
        refuse_argument(name, "a number", given);
    }
    return py::float_(py::reinterpret_borrow<py::object>(given));
}

bool to_flag(py::handle given, std::string_view name) {
    if (!PyBool_Check(given.ptr()) && !py::isinstance(given, from_package("numpy", "bool_"))) {
        refuse_argument(name, "True or False", given);
    }
    return PyObject_IsTrue(given.ptr()) == 1;
}

std::string to_text(py::handle given, std::string_view name) {
    if (!PyUnicode_Check(given.ptr())) {
        refuse_argument(name, "a string", given);
    }
    return py::str(given);
}

std::filesystem::path to_path(py::handle given, std::string_view name) {
    if (!PyUnicode_Check(given.ptr()) && !PyBytes_Check(given.ptr()) && !py::hasattr(given, "__fspath__")) {
        refuse_argument(name, "a path", given);
    }
    const std::string bytes = py::bytes(from_package("os", "fsencode")(given));
    if (bytes.find('\0') != std::string::npos) {
        refuse_argument(name, "a path with no null character", given);
    }
    return std::u8string(bytes.begin(), bytes.end());
}

py::list to_list(py::handle given, std::string_view name) {
    if (PyUnicode_Check(given.ptr()) || PyBytes_Check(given.ptr()) || !py::isinstance<py::iterable>(given)) {
        refuse_argument(name, "a list", given);
    }
    // A copy, which no other thread can change.
    return py::tuple(py::reinterpret_borrow<py::object>(given));
}

std::vector<std::string> to_texts(py::handle given, std::string_view name) {
    std::vector<std::string> texts;
    for (const py::handle item : to_list(given, name)) {
        texts.push_back(to_text(item, name));
    }
    return texts;
}

std::vector<std::filesystem::path> to_paths(py::handle given, std::string_view name) {
    std::vector<std::filesystem::path> paths;
    for (const py::handle item : to_list(given, name)) {
        paths.push_back(to_path(item, name));
    }
    return paths;
}

std::size_t to_choice(py::handle given, std::string_view name, std::initializer_list<std::string_view> words) {
    const auto* const found = std::ranges::find(words, PyUnicode_Check(given.ptr()) ? to_text(given, name) : "");
    if (found == words.end()) {
        refuse_argument(name, fmt::format("one of '{}'", fmt::join(words, "', '")), given);
    }
    return static_cast<std::size_t>(found - words.begin());
}

void* to_handle(py::handle given, std::string_view name, const char* type) {
    const py::object address = from_package("clbuf._pyopencl", "address_of")(given, type);
    if (address.is_none()) {
        refuse_argument(name, fmt::format("a pyopencl.{}", type), given);
    }
    return PyLong_AsVoidPtr(address.ptr());
}

} // namespace clbuf::python
