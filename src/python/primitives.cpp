#include "values.hpp"
#include "views.hpp"

#include <clbuf/algorithm.hpp>

namespace clbuf::python {
namespace {

/// A buffer or view that a call reads.
struct Operand {
    Operand(Call& call, py::handle given, std::string_view name) : Operand(call, to_view(given, name)) {}
    Operand(Call& call, const PyView& given) : view(given.in(call)), layout(given.layout), context(given.context()) {}

    /// The layout of its values, one by one.
    Layout values() const { return {layout.dtype}; }

    RawView view;
    Layout layout;
    Handle<Context> context;
};

/// `clbuf.ReduceOperator`.
struct PyOperator {
    Handle<RawReduceOperator> held;
};

PyOperator make_operator(Given context, Given dtype, Given path, Given combine, Given identity, Given type_name) {
    Call call;
    const Handle<Context> held = call.context(context);
    const ValueType type = to_value_type(to_dtype(dtype));
    const std::filesystem::path file = to_path(path, "path");
    const OperatorOptions options{to_text(combine, "combine"), to_text(identity, "identity"),
                                  to_text(type_name, "type")};
    return {
        hold("the operator", held, without_gil([&] { return RawReduceOperator(held->get(), type, file, options); }))};
}

Reduction to_reduction(py::handle given) {
    return static_cast<Reduction>(to_choice(given, "op", {"sum", "min", "max"}));
}

RawReduceOperator to_operator(Call& call, py::handle given) {
    return py::isinstance<PyOperator>(given) ? call.reading(given.cast<PyOperator&>().held) : to_reduction(given);
}

/// Has `find` write an array of `count` elements.
template <class Find>
py::array found_by(const Layout& layout, std::size_t count, const Find& find) {
    py::array result = layout.allocate(count);
    const HostOutput values = host_output(result);
    without_gil([&] { find(values); });
    return result;
}

py::object reduce_all(Given values, Given op) {
    Call call;
    const Operand input(call, values, "values");
    const RawReduceOperator combine = to_operator(call, op);
    return only_item(found_by(input.values(), 1, [&](HostOutput found) { reduce(input.view, found, combine); }));
}

py::object reduce_each(Given values, Given op) {
    Call call;
    const Operand input(call, values, "values");
    const RawReduceOperator combine = to_operator(call, op);
    return found_by(input.layout, 1,
                    [&](HostOutput found) { reduce_components(input.view, found, combine); })[py::int_(0)];
}

py::object reduce_on_device(Given values, Given op, Given out) {
    Call call;
    const Operand input(call, values, "values");
    const RawReduceOperator combine = to_operator(call, op);
    const Destination result(call, out, input.context, input.values());
    without_gil([&] { reduce_into(input.view, result.output, combine); });
    return result.object;
}

py::object find_bounds(Given values) {
    Call call;
    const Operand input(call, values, "values");
    return found_by(input.layout, 2, [&](HostOutput found) { bounds(input.view, found); });
}

py::object find_extrema(Given values, std::vector<std::uint64_t> (*find)(const UntypedView&, HostOutput)) {
    Call call;
    const Operand input(call, values, "values");
    std::vector<std::uint64_t> places;
    const py::array extrema = found_by(input.layout, 1, [&](HostOutput found) { places = find(input.view, found); });
    const py::array indices = new_array(py::dtype("i8"), input.layout.shape(1), places.data());
    return py::make_tuple(extrema[py::int_(0)], indices[py::int_(0)]);
}

py::object find_ranks(Given values, Given ranks) {
    Call call;
    const Operand input(call, values, "values");
    const std::vector<std::size_t> wanted = to_counts(ranks, "ranks");
    return found_by(input.layout, wanted.size(), [&](HostOutput found) { select_ranks(input.view, wanted, found); });
}

py::object scan_with(Given values, Given out, void (*scan)(const UntypedView&, const RawOutput&)) {
    Call call;
    const Operand input(call, values, "values");
    const Destination sums(call, out, input.context, input.layout);
    without_gil([&] { scan(input.view, sums.output); });
    return sums.object;
}

void sort_keys(Given keys, Given values, Given descending, Given begin_bit, Given end_bit) {
    Call call;
    const RawView sorted = to_view(keys, "keys").in(call);
    const SortOptions options{to_unsigned(begin_bit, "begin_bit"), maybe(to_unsigned, end_bit, "end_bit"),
                              to_flag(descending, "descending")};
    if (values.is_none()) {
        return without_gil([&] { sort(sorted, options); });
    }
    const RawView moved = to_view(values, "values").in(call);
    without_gil([&] { sort_by_key(sorted, moved, options); });
}

/// A buffer has been resized to `count`, but a view has to be cut.
py::object filled_part(const Destination& destination, std::size_t count) {
    if (destination.output.buffer() != nullptr) {
        return destination.object;
    }
    return destination.object[py::slice(0, static_cast<py::ssize_t>(count), 1)];
}

py::object keep_flagged(Given values, Given flags, Given out) {
    Call call;
    const Operand input(call, values, "values");
    const RawView marks = to_view(flags, "flags").in(call);
    const Destination kept(call, out, input.context, input.layout);
    return filled_part(kept, without_gil([&] { return compact(input.view, marks, kept.output); }));
}

py::object keep_unique(Given values, Given out) {
    Call call;
    const Operand input(call, values, "values");
    const Destination kept(call, out, input.context, input.layout);
    return filled_part(kept, without_gil([&] { return unique(input.view, kept.output); }));
}

py::object reduce_runs(Given keys, Given values, Given op) {
    Call call;
    const Operand runs(call, keys, "keys");
    const Operand input(call, values, "values");
    const Reduction combine = to_reduction(op);
    const Destination firsts(call, py::none(), runs.context, runs.layout);
    const Destination results(call, py::none(), input.context, input.layout);
    without_gil([&] { reduce_by_key(runs.view, input.view, firsts.output, results.output, combine); });
    return py::make_tuple(firsts.object, results.object);
}

OutOfRange to_out_of_range(py::handle given) {
    return static_cast<OutOfRange>(to_choice(given, "out_of_range", {"refuse", "skip"}));
}

py::object gather_elements(Given values, Given indices, Given out, Given out_of_range) {
    Call call;
    const Operand input(call, values, "values");
    const RawView places = to_view(indices, "indices").in(call);
    const OutOfRange strays = to_out_of_range(out_of_range);
    const Destination gathered(call, out, input.context, input.layout);
    const bool is_new = out.is_none();
    without_gil([&] {
        if (is_new && strays == OutOfRange::skip) {
            gathered.output.buffer()->resize(places.value_count()); // What is skipped reads as zero.
        }
        gather(input.view, places, gathered.output, strays);
    });
    return gathered.object;
}

void scatter_elements(Given values, Given indices, Given target, Given out_of_range) {
    Call call;
    const RawView input = to_view(values, "values").in(call);
    const RawView places = to_view(indices, "indices").in(call);
    const RawView written = to_view(target, "target").in(call);
    const OutOfRange strays = to_out_of_range(out_of_range);
    without_gil([&] { scatter(input, places, written, strays); });
}

py::object count_in_bins(Given values, Given bins, Given range) {
    Call call;
    const Operand input(call, values, "values");
    const py::array ends = to_array(range, "range", input.layout.dtype);
    const PyBuffer counts = PyBuffer::uninitialized(input.context, {py::dtype("u4")}, to_count(bins, "bins"));
    without_gil([&, output = counts.in(call), limits = host_input(ends)] { histogram(input.view, output, limits); });
    return py::cast(counts);
}

} // namespace

void bind_primitives(py::module_& module) {
    py::class_<PyOperator> type(
        module, "ReduceOperator",
        "A function `T combine(T a, T b)` of an OpenCL C file, to pass as a reduction's `op`.\n\n"
        "`identity` is an expression for the T that changes nothing, and `type` names a struct.");
    refuse_pickling(type);
    type.def(py::init(&make_operator), Entering(), "context"_a, "dtype"_a, "path"_a, py::kw_only(), "combine"_a,
             "identity"_a, "type"_a = "");
    define(module, "reduce", "Combines all values into one, by 'sum', 'min', 'max' or a ReduceOperator.", reduce_all,
           "values"_a, "op"_a = "sum");
    define(module, "reduce_components", "Combines each component on its own, into one element.", reduce_each,
           "values"_a, "op"_a = "sum");
    define(module, "reduce_into", "Combines each component on its own, and leaves the results on the device.",
           reduce_on_device, "values"_a, "op"_a = "sum", unset("out"));
    define(module, "bounds", "Gives the least and the greatest of each component, as two elements.", find_bounds,
           "values"_a);
    define(
        module, "min_element", "Gives the least value of each component, and the index of its first element.",
        [](Given values) { return find_extrema(values, min_elements); }, "values"_a);
    define(
        module, "max_element", "Gives the greatest value of each component, and the index of its first element.",
        [](Given values) { return find_extrema(values, max_elements); }, "values"_a);
    define(module, "select_ranks", "Gives the values that would stand at `ranks` after sorting.", find_ranks,
           "values"_a, "ranks"_a);
    define(
        module, "inclusive_scan", "Sums the values up to and including each, into `out` or a new buffer.",
        [](Given values, Given out) { return scan_with(values, out, inclusive_scan); }, "values"_a, unset("out"));
    define(
        module, "exclusive_scan", "Sums the values before each, into `out` or a new buffer.",
        [](Given values, Given out) { return scan_with(values, out, exclusive_scan); }, "values"_a, unset("out"));
    define(module, "sort", "Sorts in place and stably, with NaNs last. Each element of `values` moves with its key.",
           sort_keys, "keys"_a, unset("values"), py::kw_only(), "descending"_a = false, "begin_bit"_a = 0,
           unset("end_bit"));
    define(module, "compact", "Gives the elements whose flag is not zero, in `out` or a new buffer.", keep_flagged,
           "values"_a, "flags"_a, unset("out"));
    define(module, "unique", "Gives the first element of each run of equal ones, in `out` or a new buffer.",
           keep_unique, "values"_a, unset("out"));
    define(module, "reduce_by_key", "Gives the key of each run of equal keys, and its combined values.", reduce_runs,
           "keys"_a, "values"_a, "op"_a = "sum");
    define(module, "gather", "Gives values[indices], in `out` or a new buffer. The indices are 32-bit integers.",
           gather_elements, "values"_a, "indices"_a, unset("out"), py::kw_only(), "out_of_range"_a = "refuse");
    define(module, "scatter", "Sets target[indices] to the values. The indices are 32-bit integers.", scatter_elements,
           "values"_a, "indices"_a, "target"_a, py::kw_only(), "out_of_range"_a = "refuse");
    define(module, "histogram", "Counts the values in equal bins, over a range of the lowest and the highest to count.",
           count_in_bins, "values"_a, "bins"_a, "range"_a);
}

} // namespace clbuf::python
