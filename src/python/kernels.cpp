#include "launch.hpp"
#include "values.hpp"

#include <clbuf/mesh/bvh.hpp>
#include <clbuf/module.hpp>

namespace clbuf::python {
namespace {

/// `clbuf.Module`.
struct PyCodeModule {
    Handle<Module> held;
};

py::dict to_dict(py::handle given, std::string_view name) {
    if (!given.is_none() && !py::hasattr(given, "keys")) {
        refuse_argument(name, "a dict", given);
    }
    return given.is_none() ? py::dict() : py::dict(py::reinterpret_borrow<py::object>(given));
}

ModuleOptions to_module_options(const Context& context, const py::dict& keywords) {
    ModuleOptions options;
    bool with_bvh = false;
    for (const auto& [key, value] : keywords) {
        const std::string name = py::str(key);
        if (name == "defines") {
            for (const auto& [macro, body] : to_dict(value, name)) {
                options.defines[to_text(macro, "a macro's name")] =
                    PyBool_Check(body.ptr()) ? (to_flag(body, name) ? "1" : "0") : text_of(body);
            }
        } else if (name == "include_folders") {
            options.include_folders = to_paths(value, name);
        } else if (name == "sources") {
            Sources& sources = options.sources.emplace_back();
            for (const auto& [path, text] : to_dict(value, name)) {
                sources.add(to_text(path, "a source's path"), to_text(text, "a source"));
            }
        } else if (name == "flags") {
            options.flags = to_text(value, name);
        } else if (name == "with_bvh") {
            with_bvh = to_flag(value, name);
        } else {
            throw py::type_error(fmt::format("a module has no option '{}'", name));
        }
    }
    return with_bvh ? without_gil([&] { return mesh::Bvh::module_options(context, options); }) : options;
}

PyCodeModule load_module(Given context, Given path, const py::kwargs& keywords) {
    Call call;
    const Handle<Context> held = call.context(context);
    const std::filesystem::path file = to_path(path, "path");
    const ModuleOptions options = to_module_options(held->get(), keywords);
    return {hold("the module", held, without_gil([&] { return Module::load(held->get(), file, options); }))};
}

PyCodeModule module_from_source(Given context, Given source, const py::kwargs& keywords) {
    Call call;
    const Handle<Context> held = call.context(context);
    const std::string text = to_text(source, "source");
    const ModuleOptions options = to_module_options(held->get(), keywords);
    return {hold("the module", held, without_gil([&] { return Module::from_source(held->get(), text, options); }))};
}

/// Calls a member of a module or a kernel without the GIL, since a reload may hold its lock.
template <class T, class Result>
Result ask_code(const Handle<T>& held, Result (T::*member)() const) {
    Call call;
    const T& object = call.reading(held);
    return without_gil([&] { return (object.*member)(); });
}

py::object find_kernel(PyCodeModule& self, Given name) {
    Call call;
    const Module& module = call.reading(self.held);
    const std::string wanted = to_text(name, "name");
    return py::cast(
        PyKernel{hold("the kernel", self.held->parent, without_gil([&] { return module.kernel(wanted); }))});
}

py::object kernel_names(PyCodeModule& self) {
    return list_of(ask_code(self.held, &Module::kernel_names), text_object);
}

py::object kernel_info(PyKernel& self) {
    const KernelInfo info = ask_code(self.held, &Kernel::info);
    const auto parameter_object = [](const Parameter& parameter) {
        return record("Parameter", {{"name", parameter.name},
                                    {"type_name", parameter.resolved_name},
                                    {"is_const", parameter.is_const},
                                    {"declaration", parameter.declaration()}});
    };
    const Range::Sizes& group = info.required_group;
    return record("KernelInfo", {{"signature", info.signature()},
                                 {"parameters", list_of(info.parameters, parameter_object)},
                                 {"local_memory", info.local_memory},
                                 {"private_memory", info.private_memory},
                                 {"max_work_group_size", info.max_work_group_size},
                                 {"required_group", group[0] == 0 ? py::object(py::none())
                                                                  : py::make_tuple(group[0], group[1], group[2])}});
}

py::object guarded(PyKernel& self, Given on) {
    return py::cast(PyKernel{hold("the kernel", self.held->parent, self.held->get().guarded(to_flag(on, "on")))});
}

} // namespace

void bind_kernels(py::module_& module) {
    py::class_<PyKernel> kernel(module, "Kernel", "One kernel of a Module. Call it to launch it.");
    refuse_pickling(kernel);
    define(kernel, "__call__",
           "Takes the range, and then the arguments by position or by name. Checks them against the signature, and "
           "launches\nwithout waiting. The range is a count, a tuple of counts or a Range.",
           launch);
    define(kernel, "guarded",
           "Gives the same kernel with guard mode on or off. It then waits, and may raise OutOfBounds.", guarded,
           "on"_a = true);
    define(kernel, "info", "Gives the signature and the limits, which a reload may change.", kernel_info);
    define_property(kernel, "name", "Its name in the source.",
                    [](PyKernel& self) { return text_object(self.held->get().name()); });
    define(kernel, "__repr__", "", [](PyKernel& self) {
        return text_object(fmt::format("<clbuf.Kernel {}>", ask_code(self.held, &Kernel::info).signature()));
    });

    py::class_<PyCodeModule> type(
        module, "Module",
        "OpenCL C, built for a context's device. Code that does not compile raises BuildError.\n\n"
        "The options are defines (a dict), include_folders, sources (a dict of paths and texts to include), flags,\n"
        "and with_bvh, which lets the code include \"mesh/bvh/traverse.cl\".");
    refuse_pickling(type);
    define_static(type, "load", "Builds a file.", load_module, "context"_a, "path"_a);
    define_static(type, "from_source", "Builds text.", module_from_source, "context"_a, "source"_a);
    define(type, "kernel", "Gives the kernel of that name.", find_kernel, "name"_a);
    define_property(type, "kernel_names", "The names of its kernels, in alphabetical order.", kernel_names);
    define_property(type, "warnings", "The compiler's warnings.",
                    [](PyCodeModule& self) { return text_object(ask_code(self.held, &Module::warnings)); });
    define(type, "reload_if_changed",
           "Rebuilds if a file has changed, and says so. After a BuildError, the old code stays.",
           [](PyCodeModule& self) -> py::object { return py::bool_(ask_code(self.held, &Module::reload_if_changed)); });
    define(type, "__repr__", "", [](PyCodeModule& self) {
        return text_object(fmt::format("<clbuf.Module with {}>", std::string(py::repr(kernel_names(self)))));
    });
}

} // namespace clbuf::python
