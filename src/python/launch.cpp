// Turns Python's objects into a launch's range and arguments. The library checks them.

#include "launch.hpp"

#include "images.hpp"
#include "values.hpp"
#include "views.hpp"

#include <clbuf/append.hpp>

#include <variant>

namespace clbuf::python {
namespace {

bool is_argument_class(py::handle given, const char* type) {
    return py::isinstance(given, from_package("clbuf.arguments", type));
}

/// Reads one to three counts, and pads them.
std::pair<Range::Sizes, std::size_t> to_sizes(py::handle given, std::string_view name, std::size_t padding) {
    const std::vector<std::size_t> counts = to_counts(given, name);
    if (counts.empty() || counts.size() > 3) {
        refuse_argument(name, "one to three numbers", given);
    }
    Range::Sizes sizes{padding, padding, padding};
    std::ranges::copy(counts, sizes.begin());
    return {sizes, counts.size()};
}

Range to_range(py::handle given) {
    if (PyLong_Check(given.ptr())) [[likely]] {
        return Range(to_count(given, "the range"));
    }
    if (PyTuple_Check(given.ptr()) || PyList_Check(given.ptr()) || !is_argument_class(given, "Range")) {
        if (py::isinstance<PyView>(given)) {
            refuse_argument("a launch's first argument", "its range", given);
        }
        const auto [size, dimensions] = to_sizes(given, "the range", 1);
        return dimensions == 1   ? Range(size[0])
               : dimensions == 2 ? Range(size[0], size[1])
                                 : Range(size[0], size[1], size[2]);
    }
    Range range = to_range(given.attr("size"));
    if (const py::object group = given.attr("group"); !group.is_none()) {
        const Range::Sizes sizes = to_sizes(group, "group", 1).first;
        range = range.groups_of(sizes[0], sizes[1], sizes[2]);
    }
    if (const py::object offset = given.attr("offset"); !offset.is_none()) {
        const Range::Sizes sizes = to_sizes(offset, "offset", 0).first;
        range = range.offset_by(sizes[0], sizes[1], sizes[2]);
    }
    return to_flag(given.attr("rounded_up"), "rounded_up") ? range.rounded_up() : range;
}

/// The arguments of one launch, and what they refer to.
class LaunchArguments {
public:
    LaunchArguments(Call& call, const Kernel& kernel, std::size_t count) : call_(call), kernel_(kernel) {
        kept_.reserve(count);
        arguments_.reserve(count);
    }

    void add(py::handle given) {
        if (PyFloat_Check(given.ptr())) {
            keep(PyFloat_AS_DOUBLE(given.ptr()));
        } else if (PyLong_Check(given.ptr())) {
            add_integer(given);
        } else if (py::isinstance<PyView>(given)) {
            keep(given.cast<PyView&>().in(call_));
        } else if (given.is_none()) {
            arguments_.emplace_back(nullptr);
        } else if (py::isinstance<PyImage>(given)) {
            arguments_.emplace_back(call_.reading(given.cast<PyImage&>().held));
        } else {
            add_other(given);
        }
        ++next_parameter_;
    }

    /// Adds the keyword arguments, in the order of the parameters that are left.
    void add_named(const py::dict& named) {
        const KernelInfo& kernel = info();
        const py::dict left = named.attr("copy")();
        while (next_parameter_ < kernel.parameters.size()) {
            const py::object name = text_object(kernel.parameters[next_parameter_].name);
            if (!left.contains(name)) {
                throw ArgumentError(fmt::format("kernel {} was given nothing for '{}'", kernel.signature(),
                                                kernel.parameters[next_parameter_].name));
            }
            add(left.attr("pop")(name));
        }
        if (!left.empty()) {
            throw ArgumentError(fmt::format("kernel {} has no parameter left for '{}'", kernel.signature(),
                                            text_of(left.begin()->first)));
        }
    }

    void launch(const Range& range) const {
        const WithoutGil released;
        if (targets_.empty()) {
            return kernel_.launch(range, arguments_);
        }
        std::vector<AppendingArgument> all(arguments_.begin(), arguments_.end());
        for (const auto& [place, buffer] : targets_) {
            all[place] = AppendTarget{buffer};
        }
        launch_appending_with(kernel_, range, all);
    }

private:
    template <class T>
    void keep(T value) {
        arguments_.emplace_back(std::get<T>(kept_.emplace_back(std::in_place_type<T>, std::move(value))));
    }

    const KernelInfo& info() {
        if (!info_) {
            info_ = without_gil([this] { return kernel_.info(); });
        }
        return *info_;
    }

    void add_integer(py::handle given) {
        int overflow = 0;
        if (const std::int64_t number = PyLong_AsLongLongAndOverflow(given.ptr(), &overflow); overflow == 0) {
            return keep(number);
        }
        const std::uint64_t number = PyLong_AsUnsignedLongLong(given.ptr());
        if (PyErr_Occurred() != nullptr) {
            PyErr_Clear();
            refuse_argument(place(), "a number of at most 64 bits", given);
        }
        keep(number);
    }

    void add_other(py::handle given) {
        if (py::isinstance(given, from_package("numpy", "generic"))) {
            add_value(to_array(given, place()));
        } else if (is_argument_class(given, "Passed")) {
            const bool has_offset = to_flag(given.attr("with_offset"), "with_offset");
            const auto assurance =
                to_choice(given.attr("assurance"), "assurance", {"none", "only_read", "may_overlap"});
            keep(Assured{to_view(given.attr("view"), "view").in(call_), static_cast<Assurance>(assurance), has_offset});
            next_parameter_ += has_offset ? 1 : 0;
        } else if (is_argument_class(given, "AppendTarget")) {
            const auto& buffer = to_instance<PyBuffer>(given.attr("buffer"), "buffer", "a clbuf.Buffer");
            targets_.emplace_back(arguments_.size(), &call_.changing(buffer.held()));
            arguments_.emplace_back(nullptr);
            next_parameter_ += append_parameters - 1;
        } else if (is_argument_class(given, "Local")) {
            const auto [layout, count] = Layout::parse(given.attr("shape"), given.attr("dtype"));
            arguments_.push_back(Argument::local(layout.element_type(), count));
        } else if (is_argument_class(given, "Sampler")) {
            keep(Sampler{static_cast<Filter>(to_choice(given.attr("filter"), "filter", {"nearest", "linear"})),
                         static_cast<Addressing>(to_choice(given.attr("addressing"), "addressing",
                                                           {"edge", "border", "repeat", "mirror", "none"})),
                         to_flag(given.attr("normalized"), "normalized")});
        } else if (py::hasattr(given, "int_ptr")) {
            arguments_.emplace_back(static_cast<cl_mem>(to_handle(given, place(), "MemoryObjectHolder")));
        } else {
            add_value(to_array(given, place(), lane_dtype()));
        }
    }

    /// Passes a scalar, a vector or a struct by value.
    void add_value(const py::array& array) {
        const ValueType type = Layout{array.dtype(), shape_of(array)}.element_type();
        arguments_.push_back(Argument::value(type, array.data()));
        kept_.emplace_back(py::object(array));
    }

    /// The type that the next parameter's numbers have, or None.
    py::object lane_dtype() {
        const std::vector<Parameter>& parameters = info().parameters;
        if (next_parameter_ >= parameters.size() || parameters[next_parameter_].space != AddressSpace::none) {
            return py::none();
        }
        return dtype_of(parameters[next_parameter_].type.scalar);
    }

    std::string place() const { return fmt::format("argument {} of kernel '{}'", next_parameter_ + 1, kernel_.name()); }

    /// How many parameters APPEND_BUFFER declares.
    static constexpr std::size_t append_parameters = 3;

    Call& call_;
    const Kernel& kernel_;
    std::optional<KernelInfo> info_;
    std::size_t next_parameter_ = 0;
    /// It never grows beyond what was reserved, so the arguments' pointers stay good.
    std::vector<std::variant<double, std::int64_t, std::uint64_t, RawView, Assured, Sampler, py::object>> kept_;
    std::vector<Argument> arguments_;
    std::vector<std::pair<std::size_t, Buffer*>> targets_;
};

} // namespace

void launch(PyKernel& self, const py::args& given, const py::kwargs& named) {
    Call call;
    if (given.empty()) {
        throw ArgumentError("a launch takes its range first");
    }
    const Range range = to_range(PyTuple_GET_ITEM(given.ptr(), 0));
    LaunchArguments arguments(call, call.reading(self.held), given.size() + named.size());
    for (std::size_t i = 1; i < given.size(); ++i) {
        arguments.add(PyTuple_GET_ITEM(given.ptr(), i));
    }
    if (!named.empty()) {
        arguments.add_named(named);
    }
    arguments.launch(range);
}

} // namespace clbuf::python
