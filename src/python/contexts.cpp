#include "call.hpp"
#include "devices.hpp"
#include "values.hpp"

#include <clbuf/mesh/verify.hpp>
#include <clbuf/module.hpp>
#include <clbuf/queue.hpp>

namespace clbuf::python {
namespace {

/// `clbuf.Queue`.
struct PyQueue {
    Handle<Queue> held;
};

/// The `with` blocks of queues that this thread is in.
thread_local std::vector<std::unique_ptr<QueueScope>> queue_scopes;

ContextOptions to_context_options(const py::dict& keywords) {
    ContextOptions options{.log = python_logging()};
    for (const auto& [key, value] : keywords) {
        const std::string name = py::str(key);
        if (name == "allowed_devices") {
            options.allowed_devices = maybe(to_counts, value, name);
        } else if (name == "require_extensions") {
            options.require.extensions = to_texts(value, name);
        } else if (name == "require_memory") {
            options.require.memory = to_count(value, name);
        } else if (name == "memory_budget") {
            options.memory_budget = maybe(to_count, value, name);
        } else if (name == "pinned_limit") {
            options.pinned_limit = to_count(value, name);
        } else if (name == "guard") {
            options.guard = maybe(to_flag, value, name);
        } else if (name == "pooling") {
            options.pooling = to_flag(value, name);
        } else if (name == "cache_folder") {
            options.cache_folder = maybe(to_path, value, name);
        } else if (name == "cache_limit") {
            options.cache_limit = to_count(value, name);
        } else if (name == "kernel_folders") {
            options.kernel_folders = maybe(to_paths, value, name);
        } else if (name == "wait") {
            options.wait = static_cast<WaitPolicy>(to_choice(value, name, {"automatic", "block", "yield", "spin"}));
        } else if (name == "transfer_threads") {
            options.transfer_threads = maybe(to_unsigned, value, name);
        } else if (name == "profile") {
            options.profile = to_flag(value, name);
        } else if (name == "trace_file") {
            options.trace_file = maybe(to_path, value, name);
        } else {
            throw py::type_error(fmt::format("a context has no option '{}'", name));
        }
    }
    return options;
}

PyContext open_context(Given device, const py::kwargs& keywords) {
    ContextOptions options = to_context_options(keywords);
    options.device = to_device_choice(device);
    return {hold("the context", nullptr, without_gil([&] { return Context(options); }))};
}

PyContext adopt_context(Given queue, const py::kwargs& keywords) {
    const ContextOptions options = to_context_options(keywords);
    auto* const commands = static_cast<cl_command_queue>(to_handle(queue, "queue", "CommandQueue"));
    auto* const context = static_cast<cl_context>(to_handle(queue.attr("context"), "context", "Context"));
    return {hold("the context", nullptr, without_gil([&] { return Context::adopt(context, commands, options); }))};
}

/// Calls a member of the context without the GIL.
template <class Result>
Result ask(PyContext& self, Result (Context::*member)() const) {
    Call call;
    const Context& context = call.reading(self.held);
    return without_gil([&] { return (context.*member)(); });
}

void release_context(PyContext& self) {
    Call call;
    const Context& context = call.changing(self.held);
    const WithoutGil released(false);
    context.release();
}

py::object stats_object(const MemoryStats& stats) {
    return record("MemoryStats", {{"driver_allocations", stats.driver_allocations},
                                  {"sub_buffers_created", stats.sub_buffers_created},
                                  {"bytes_in_use", stats.bytes_in_use},
                                  {"bytes_held", stats.bytes_held},
                                  {"peak_bytes_in_use", stats.peak_bytes_in_use},
                                  {"peak_bytes_held", stats.peak_bytes_held},
                                  {"bytes_staged", stats.bytes_staged},
                                  {"bytes_moved", stats.bytes_moved},
                                  {"live_buffers", stats.live_buffers},
                                  {"pinned_allocations", stats.pinned_allocations},
                                  {"pinned_bytes_in_use", stats.pinned_bytes_in_use},
                                  {"pinned_bytes_held", stats.pinned_bytes_held}});
}

py::object memory_report(PyContext& self) {
    const MemoryReport report = ask(self, &Context::memory_report);
    const auto buffer_object = [](const BufferInfo& buffer) {
        return record("BufferInfo", {{"name", buffer.name},
                                     {"count", buffer.count},
                                     {"capacity", buffer.capacity},
                                     {"capacity_bytes", buffer.capacity_bytes},
                                     {"fixed_because", buffer.fixed_because},
                                     {"image", buffer.image}});
    };
    return record("MemoryReport", {{"stats", stats_object(report.stats)},
                                   {"largest_idle_block", report.largest_idle_block},
                                   {"fragmentation", report.fragmentation},
                                   {"buffers", list_of(report.buffers, buffer_object)},
                                   {"text", printed(report)}});
}

py::object profile(PyContext& self) {
    const Profile found = ask(self, &Context::profile);
    const auto entry_object = [](const ProfileEntry& entry) {
        return record("ProfileEntry", {{"kind", std::string(to_string(entry.kind))},
                                       {"name", entry.name},
                                       {"count", entry.count},
                                       {"bytes", entry.bytes},
                                       {"total_ms", entry.total_ms},
                                       {"median_ms", entry.median_ms}});
    };
    return record("Profile", {{"entries", list_of(found.entries, entry_object)}, {"text", printed(found)}});
}

void write_trace(PyContext& self, Given path) {
    Call call;
    const Context& context = call.reading(self.held);
    const std::filesystem::path file = to_path(path, "path");
    without_gil([&] { context.write_trace(file); });
}

py::object verify_device(PyContext& self) {
    Call call;
    const Context& context = call.reading(self.held);
    const Verification found = without_gil([&] { return mesh::verify_all(context); });
    return record("Verification", {{"passed", found.passed()}, {"text", printed(found)}});
}

py::object reload_modules(PyContext& self) {
    Call call;
    const Context& context = call.reading(self.held);
    return py::bool_(without_gil([&] { return reload_if_changed(context); }));
}

PyQueue make_queue(Given context) {
    Call call;
    const Handle<Context> held = call.context(context);
    return {hold("the queue", held, without_gil([&] { return Queue(held->get()); }))};
}

py::object current_queue(PyContext& self) {
    Call call;
    const Context& context = call.reading(self.held);
    return py::cast(PyQueue{hold("the queue", self.held, without_gil([&] { return Queue::current(context); }))});
}

void leave_queue(PyQueue& self, const py::args& /*exception*/) {
    const auto scope = std::find_if(queue_scopes.rbegin(), queue_scopes.rend(),
                                    [&](const auto& entered) { return entered->queue() == self.held->get(); });
    if (scope == queue_scopes.rend()) {
        throw ArgumentError("a queue's `with` block must end on the thread that began it");
    }
    queue_scopes.erase(std::next(scope).base());
}

void bind_queues(py::module_& module) {
    py::class_<PyQueue> type(module, "Queue",
                             "An in-order stream of commands. In `with queue:`, this thread's calls go to it.");
    refuse_pickling(type);
    type.def(py::init(&make_queue), Entering(), "context"_a);
    define(type, "finish", "Waits for the work on this queue alone.", [](PyQueue& self) {
        Call call;
        const Queue& queue = call.reading(self.held);
        without_gil([&] { queue.finish(); });
    });
    define(type, "__enter__", "", [](PyQueue& self) -> py::object {
        queue_scopes.push_back(std::make_unique<QueueScope>(self.held->get()));
        return py::cast(&self, py::return_value_policy::reference);
    });
    define(type, "__exit__", "", leave_queue);
    define(type, "__eq__", "", [](PyQueue& self, Given other) -> py::object {
        return py::bool_(py::isinstance<PyQueue>(other) && other.cast<PyQueue&>().held->get() == self.held->get());
    });
    define(type, "__repr__", "", [](PyQueue& self) {
        const auto context = std::static_pointer_cast<Held<Context>>(self.held->parent);
        return text_object(fmt::format("<clbuf.Queue on {}>", context->get().device().name));
    });
}

} // namespace

void bind_contexts(py::module_& module) {
    py::class_<PyContext> type(
        module, "Context",
        "One device with its queues and memory pools. `with` releases it at the end.\n\n"
        "`device` is a Device, its number, a type such as 'gpu', or part of a name; by default CLBUF_DEVICE, or the "
        "best.\nThe options are allowed_devices, require_extensions, require_memory, memory_budget, pinned_limit, "
        "guard,\npooling, cache_folder, cache_limit, kernel_folders, wait, transfer_threads, profile and trace_file.");
    refuse_pickling(type);
    type.def(py::init(&open_context), Entering(), unset("device"));
    define_static(type, "adopt", "Works inside PyOpenCL's context, on this in-order queue of it.", adopt_context,
                  "queue"_a);
    define_property(type, "device", "The device's facts.",
                    [](PyContext& self) { return device_object(self.held->get().device()); });
    define_property(type, "memory_budget", "The most device memory that it will hold, in bytes.",
                    [](PyContext& self) -> py::object { return py::int_(self.held->get().memory_budget()); });
    define_property(type, "released", "Whether release() has been called.",
                    [](PyContext& self) -> py::object { return py::bool_(ask(self, &Context::is_released)); });
    define_property(type, "queue", "The queue that this thread's calls go to.", current_queue);
    define(type, "finish", "Waits for the work on all queues.", [](PyContext& self) { ask(self, &Context::finish); });
    define(type, "trim", "Gives idle memory back to the driver.", [](PyContext& self) { ask(self, &Context::trim); });
    define(type, "stats", "Gives the counters of the memory pools.",
           [](PyContext& self) { return stats_object(ask(self, &Context::stats)); });
    define(type, "memory_report", "Says who holds the memory.", memory_report);
    define(type, "profile", "Sums up the device time so far. It needs the option `profile`.", profile);
    define(type, "reset_profile", "Forgets what has been recorded.",
           [](PyContext& self) { ask(self, &Context::reset_profile); });
    define(type, "write_trace", "Writes a trace that opens in Perfetto. It needs the option `profile`.", write_trace,
           "path"_a);
    define(type, "verify", "Runs jobs with known answers, to test the driver.", verify_device);
    define(type, "reload_if_changed", "Rebuilds every module whose files have changed.", reload_modules);
    define(type, "release", "Waits for pending work, then frees all memory. Later use is an error.", release_context);
    define(type, "__enter__", "",
           [](PyContext& self) -> py::object { return py::cast(&self, py::return_value_policy::reference); });
    define(type, "__exit__", "", [](PyContext& self, const py::args&) { release_context(self); });
    define(type, "__eq__", "", [](PyContext& self, Given other) -> py::object {
        return py::bool_(py::isinstance<PyContext>(other) && other.cast<PyContext&>().held == self.held);
    });
    define(type, "__hash__", "",
           [](PyContext& self) -> py::object { return py::int_(std::hash<Handle<Context>>()(self.held)); });
    define(type, "__repr__", "", [](PyContext& self) {
        return text_object(fmt::format("<clbuf.Context on {}>", self.held->get().device().description()));
    });
    bind_queues(module);
}

} // namespace clbuf::python
