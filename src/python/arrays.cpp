#include "arrays.hpp"

#include "values.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace clbuf::python {
namespace {

std::string shape_text(const Shape& shape) {
    return py::repr(shape_object(shape));
}

bool is_plain(const py::array& array) {
    constexpr int aligned = 0x0100; // NumPy's NPY_ARRAY_ALIGNED
    return (array.flags() & py::array::c_style) != 0 && (array.flags() & aligned) != 0;
}

} // namespace

Layout Layout::of_rows(const py::array& array) {
    if (array.ndim() == 0) {
        refuse_argument("the data", "an array (zeros() and empty() take a count)", only_item(array));
    }
    return {array.dtype(), Shape(array.shape() + 1, array.shape() + array.ndim())};
}

std::pair<Layout, std::size_t> Layout::parse(py::handle shape, py::handle dtype) {
    const std::vector<std::size_t> sizes = to_counts(shape, "shape");
    if (sizes.empty()) {
        refuse_argument("shape", "at least one number", shape);
    }
    return {{to_dtype(dtype), Shape(sizes.begin() + 1, sizes.end())}, sizes.front()};
}

ValueType Layout::type() const {
    return to_value_type(dtype);
}

std::size_t Layout::element_size() const {
    py::ssize_t size = 1;
    for (const py::ssize_t length : element) {
        if (length != 0 && size > std::numeric_limits<py::ssize_t>::max() / length) {
            throw ArgumentError(fmt::format("the size of an element of shape {} overflows", shape_text(element)));
        }
        size *= length;
    }
    return size;
}

ValueType Layout::element_type() const {
    const ValueType value = type();
    const std::size_t lanes = element_size();
    if (lanes == 0 || value.size > std::numeric_limits<py::ssize_t>::max() / lanes) {
        refuse_argument("the shape of an element", "neither empty nor huge", shape_object(element));
    }
    return {value.scalar, value.is_struct() ? 1 : lanes, value.size * lanes};
}

Shape Layout::shape(std::size_t count) const {
    Shape all{static_cast<py::ssize_t>(count)};
    all.insert(all.end(), element.begin(), element.end());
    return all;
}

py::array Layout::allocate(std::size_t count) const {
    return new_array(dtype, shape(count));
}

ValueType to_value_type(const py::dtype& dtype) {
    const auto size = item_size(dtype);
    const char kind = dtype.kind();
    if (kind == 'i' || kind == 'u' || kind == 'b') {
        return ValueType::of(static_cast<Scalar>(2 * std::countr_zero(size) + (kind == 'i' ? 1 : 2)));
    }
    if (kind == 'f' && (size == 4 || size == 8)) {
        return ValueType::of(size == 4 ? Scalar::float32 : Scalar::float64);
    }
    return {Scalar::none, 1, size};
}

py::object dtype_of(Scalar scalar) {
    // In the order of Scalar.
    constexpr std::array names{"", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"};
    return scalar == Scalar::none ? py::object(py::none()) : py::dtype(names.at(static_cast<std::size_t>(scalar)));
}

py::dtype to_dtype(py::handle given) {
    return from_package("clbuf._arrays", "device_dtype")(given);
}

std::size_t item_size(const py::dtype& dtype) {
    return dtype.attr("itemsize").cast<std::size_t>();
}

py::array new_array(const py::dtype& dtype, const Shape& shape, const void* data, py::handle owner) {
    Shape strides(shape.size());
    std::size_t stride = item_size(dtype);
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        strides[axis] = static_cast<py::ssize_t>(stride);
    }
    return {dtype, shape, strides, data, owner};
}

py::object shape_object(const Shape& shape) {
    return py::tuple(list_of(shape, [](py::ssize_t length) { return py::int_(length); }));
}

Shape shape_of(const py::array& array) {
    return {array.shape(), array.shape() + array.ndim()};
}

py::array to_array(py::handle given, std::string_view name, const py::object& dtype, bool may_round) {
    // A subclass may mean more than its bytes say, as a masked array does.
    static const py::handle ndarray = py::type::handle_of(new_array(py::dtype("u1"), Shape{0}));
    if (py::type::handle_of(given).is(ndarray)) {
        if (auto array = py::reinterpret_borrow<py::array>(given); array.dtype().is(dtype) && is_plain(array)) {
            return array;
        }
    }
    return from_package("clbuf._arrays", "convert")(given, text_object(name), dtype, may_round);
}

py::array to_elements(py::handle given, std::string_view name, const Layout& layout) {
    py::array array = to_array(given, name, layout.dtype);
    if (array.ndim() != 1 && (array.ndim() == 0 || Layout::of_rows(array).element != layout.element)) {
        throw ArgumentError(fmt::format("{} has the shape {}, but each element has the shape {}", name,
                                        shape_text(shape_of(array)), shape_text(layout.element)));
    }
    return array;
}

py::array to_destination(py::handle out, const py::dtype& dtype, const Shape& shape) {
    if (out.is_none()) {
        return new_array(dtype, shape);
    }
    return from_package("clbuf._arrays", "checked_destination")(out, dtype, shape_object(shape));
}

HostInput host_input(const py::array& array) {
    return {array.data(), static_cast<std::size_t>(array.size()), to_value_type(array.dtype())};
}

HostOutput host_output(py::array& array) {
    return {array.mutable_data(), static_cast<std::size_t>(array.size()), to_value_type(array.dtype())};
}

py::array array_over(const py::dtype& dtype, const Shape& shape, const void* data, py::handle owner, bool is_writable) {
    py::array array = new_array(dtype, shape, data, owner);
    if (!is_writable) {
        array.attr("setflags")(false);
    }
    return array;
}

py::object keeper_of(std::shared_ptr<const void> object) {
    using Kept = std::shared_ptr<const void>;
    return py::capsule(new Kept(std::move(object)), [](void* kept) { delete static_cast<Kept*>(kept); });
}

py::object only_item(const py::array& array) {
    return array.attr("flat")[py::int_(0)];
}

} // namespace clbuf::python
