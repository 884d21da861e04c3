#pragma once

// Between NumPy's arrays and the library's host ranges.

#include "binding.hpp"

#include <clbuf/host_range.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace clbuf::python {

using Shape = std::vector<py::ssize_t>;

/// How NumPy sees a buffer's elements.
struct Layout {
    py::dtype dtype;
    /// The shape of one element, such as {3} for points. It is empty for single values.
    Shape element;

    /// The layout of an array's rows.
    static Layout of_rows(const py::array& array);
    /// Reads the arguments `shape` and `dtype`, and returns the number of elements too.
    static std::pair<Layout, std::size_t> parse(py::handle shape, py::handle dtype);

    ValueType type() const;
    std::size_t element_size() const;
    /// The type of a whole element, such as `float4`. Throws if that is empty.
    ValueType element_type() const;
    Shape shape(std::size_t count) const;
    /// Makes an array of `count` elements, with any contents.
    py::array allocate(std::size_t count) const;
};

/// A type that has no OpenCL C scalar, such as a record or `float16`, is a struct of its size.
ValueType to_value_type(const py::dtype& dtype);

/// Gives None for a struct.
py::object dtype_of(Scalar scalar);

/// Takes a dtype that a device can hold, and gives it the host's byte order.
py::dtype to_dtype(py::handle given);

// pybind11 before 2.12 misreads the size of NumPy 2's items, so these two stand for all of its calls that need it.
std::size_t item_size(const py::dtype& dtype);
/// Makes an array with any contents, or a copy of `data`, or an array over `data` if that has an `owner`.
py::array new_array(const py::dtype& dtype, const Shape& shape, const void* data = nullptr, py::handle owner = {});

py::object shape_object(const Shape& shape);
Shape shape_of(const py::array& array);

/// Gives a contiguous, aligned array of this type, or else of its own: the very one, if it is such. It throws rather
/// than change a value, except that it rounds Python's floats, and all floats if it `may_round`.
py::array to_array(py::handle given, std::string_view name, const py::object& dtype = py::none(),
                   bool may_round = false);

/// The same for elements of this layout, which may also come as one flat row.
py::array to_elements(py::handle given, std::string_view name, const Layout& layout);

/// Checks the argument `out`, which must be an array that can take exactly this, or makes one if it is None.
py::array to_destination(py::handle out, const py::dtype& dtype, const Shape& shape);

HostInput host_input(const py::array& array);
HostOutput host_output(py::array& array);

/// An array over memory that `owner` keeps alive.
py::array array_over(const py::dtype& dtype, const Shape& shape, const void* data, py::handle owner, bool is_writable);

/// A Python object that keeps a C++ one alive.
py::object keeper_of(std::shared_ptr<const void> object);

/// A flat array's one item as a NumPy scalar.
py::object only_item(const py::array& array);

} // namespace clbuf::python
