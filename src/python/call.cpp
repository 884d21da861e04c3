#include "call.hpp"

#include "values.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace clbuf::python {
namespace {

/// What all threads share. It is never destroyed, because contexts log as late as the process's exit hooks.
struct Interpreter {
    static Interpreter*& instance() {
        static auto* interpreter = new Interpreter;
        return interpreter;
    }

    // The GIL guards these two.
    /// The calls and destructors that are under way.
    std::ptrdiff_t busy = 0;
    /// The thread that runs the exit handlers, once it has begun.
    std::optional<std::thread::id> exiting;

    std::mutex log_mutex;
    std::vector<std::pair<LogLevel, std::string>> messages;
    std::atomic<bool> has_messages{false};
};

Interpreter& interpreter() {
    return *Interpreter::instance();
}

/// Whether this thread is running signal handlers in the middle of a wait.
thread_local bool is_in_wait = false;

/// Python ends a daemon thread that asks for the GIL after exit, which C++ frames do not survive. So those leave first.
void leave_if_exiting() {
    if (interpreter().exiting && interpreter().exiting != std::this_thread::get_id()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw py::error_already_set();
    }
}

void check_signals_in_wait() {
    const py::gil_scoped_acquire gil;
    is_in_wait = true;
    const std::shared_ptr<void> at_end(nullptr, [](void*) { is_in_wait = false; });
    check_signals();
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory can make the report of a Python error throw.
void pass_on_messages() noexcept {
    Interpreter& shared = interpreter();
    if (!shared.has_messages.exchange(false)) {
        return;
    }
    const py::error_scope pending_error;
    try {
        const auto messages = [&] {
            const std::lock_guard lock(shared.log_mutex);
            return std::exchange(shared.messages, {});
        }();
        const py::object log = from_package("logging", "getLogger")("clbuf").attr("log");
        for (const auto& [level, message] : messages) {
            log(10 * (static_cast<int>(level) + 1), "%s", text_object(message));
        }
    } catch (py::error_already_set& error) {
        if (error.matches(PyExc_KeyboardInterrupt)) {
            PyErr_SetInterrupt(); // A destructor cannot raise it, so Python does after this call.
        } else {
            error.discard_as_unraisable("clbuf's logging");
        }
    } catch (...) { // NOLINT(bugprone-empty-catch): with no memory left, the messages are lost.
    }
}

void wait_for_daemons() {
    interpreter().exiting = std::this_thread::get_id();
    while (interpreter().busy > 0) {
        const py::gil_scoped_release released;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    pass_on_messages();
}

} // namespace

WithoutGil::WithoutGil(bool is_interruptible) : interrupts_(is_interruptible ? check_signals_in_wait : nullptr) {
    // After the exit handler has returned, a thread that let go of the GIL might never get it back.
    if (!interpreter().exiting || interpreter().busy > 0) {
        ++interpreter().busy;
        thread_ = PyEval_SaveThread();
    }
}

WithoutGil::~WithoutGil() {
    if (thread_ != nullptr) {
        PyEval_RestoreThread(thread_);
        --interpreter().busy;
    }
}

Entry::Entry() {
    leave_if_exiting();
    if (is_in_wait) {
        throw Error("a signal handler cannot call clbuf while its thread waits in clbuf; raise an exception instead");
    }
    ++interpreter().busy;
}

Entry::~Entry() { // NOLINT(bugprone-exception-escape): see the declaration.
    pass_on_messages();
    --interpreter().busy;
}

Call::~Call() {
    for (const std::shared_ptr<Shared>& shared : used_) {
        --shared->users;
        shared->changer = shared->changer == this ? nullptr : shared->changer;
    }
}

void Call::use(const std::shared_ptr<Shared>& shared) {
    if (std::find(used_.begin(), used_.end(), shared) != used_.end()) {
        return;
    }
    if (shared->changer != nullptr) {
        throw ArgumentError(fmt::format("another thread is changing or releasing {}", shared->noun));
    }
    used_.push_back(shared);
    ++shared->users;
    if (shared->parent) {
        use(shared->parent);
    }
}

void Call::change(const std::shared_ptr<Shared>& shared) {
    use(shared);
    if (shared->users > 1) {
        throw ArgumentError(fmt::format("cannot change or release {} while another call is using it", shared->noun));
    }
    shared->changer = this;
}

Handle<Context> Call::context(py::handle given) {
    Handle<Context> held = to_instance<PyContext>(given, "context", "a clbuf.Context").held;
    use(held);
    return held;
}

void check_signals() {
    leave_if_exiting();
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
}

LogOptions python_logging() {
    // The library may log on any thread and under its locks, where asking for the GIL could deadlock.
    const auto keep = [](LogLevel level, std::string_view message) {
        const std::lock_guard lock(interpreter().log_mutex);
        interpreter().messages.emplace_back(level, message);
        interpreter().has_messages = true;
    };
    return {.callback = keep, .level = LogLevel::debug};
}

void bind_calls(py::module_& /*module*/) {
    from_package("atexit", "register")(py::cpp_function(wait_for_daemons));
    if (const py::module_ os = py::module_::import("os"); py::hasattr(os, "register_at_fork")) {
        // A child has none of the threads that were busy.
        const auto forget_threads = +[] { Interpreter::instance() = new Interpreter; };
        os.attr("register_at_fork")("after_in_child"_a = py::cpp_function(forget_threads));
    }
}

} // namespace clbuf::python
