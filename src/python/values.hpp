#pragma once

// Conversions of arguments. Each keeps the value or throws ArgumentError, with the argument's `name`.

#include "binding.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace clbuf::python {

[[noreturn]] void refuse_argument(std::string_view name, std::string_view wanted, py::handle given);

std::size_t to_count(py::handle given, std::string_view name);
unsigned to_unsigned(py::handle given, std::string_view name);
/// Takes one count, or a sequence of them.
std::vector<std::size_t> to_counts(py::handle given, std::string_view name);
double to_real(py::handle given, std::string_view name);
bool to_flag(py::handle given, std::string_view name);
std::string to_text(py::handle given, std::string_view name);
std::filesystem::path to_path(py::handle given, std::string_view name);
/// Takes any iterable but a string, whose letters are never meant.
py::list to_list(py::handle given, std::string_view name);
std::vector<std::string> to_texts(py::handle given, std::string_view name);
std::vector<std::filesystem::path> to_paths(py::handle given, std::string_view name);

/// The place of a word among `words`, which are in the order of an enum's values.
std::size_t to_choice(py::handle given, std::string_view name, std::initializer_list<std::string_view> words);

/// Gives nothing for None.
template <class T>
std::optional<T> maybe(T (*convert)(py::handle, std::string_view), py::handle given, std::string_view name) {
    return given.is_none() ? std::nullopt : std::optional<T>(convert(given, name));
}

/// The C++ object behind an instance of one of the module's classes.
template <class T>
T& to_instance(py::handle given, std::string_view name, std::string_view wanted) {
    if (!py::isinstance<T>(given)) {
        refuse_argument(name, wanted, given);
    }
    return given.cast<T&>();
}

/// The OpenCL handle of one of PyOpenCL's objects of this class. A bare address could crash, and is refused.
void* to_handle(py::handle given, std::string_view name, const char* type);

} // namespace clbuf::python
