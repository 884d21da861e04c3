#pragma once

// What keeps threads, Ctrl-C and the interpreter's exit safe. C++ runs without the GIL, and calls no Python code then,
// but for the check of signals.

#include "binding.hpp"

#include <clbuf/context.hpp>
#include <clbuf/interrupt.hpp>

#include <memory>
#include <vector>

namespace clbuf::python {

class Call;

/// Lets other Python threads run while it lives. With `is_interruptible`, Ctrl-C ends a wait for the device.
class WithoutGil {
public:
    explicit WithoutGil(bool is_interruptible = true);
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    InterruptScope interrupts_;
    PyThreadState* thread_ = nullptr;
};

template <class Work>
auto without_gil(const Work& work) {
    const WithoutGil released;
    return work();
}

/// Something that no call may use while another thread changes it, as C++ requires of a buffer. The GIL guards it.
struct Shared {
    /// Such as "the buffer".
    const char* noun;
    /// The context that it belongs to, which every use of it uses too.
    std::shared_ptr<Shared> parent;
    std::size_t users = 0;
    const Call* changer = nullptr;
};

/// A C++ object that Python objects share. Its destructor may wait for the device, so it runs without the GIL.
template <class T>
class Held : public Shared {
public:
    Held(const char* what, std::shared_ptr<Shared> context, T object)
        : Shared{what, std::move(context)}, object_(std::move(object)) {}
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;

    ~Held() {
        const WithoutGil released(false);
        object_.reset();
    }

    T& get() { return *object_; } // NOLINT(bugprone-unchecked-optional-access): only the destructor empties it

private:
    std::optional<T> object_;
};

template <class T>
using Handle = std::shared_ptr<Held<T>>;

template <class T>
Handle<T> hold(const char* noun, std::shared_ptr<Shared> context, T object) {
    return std::make_shared<Held<T>>(noun, std::move(context), std::move(object));
}

/// `clbuf.Context`.
struct PyContext {
    Handle<Context> held;
};

/// Marks what one call from Python uses, until it ends.
class Call {
public:
    Call() { used_.reserve(8); }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    /// Throws if another thread is changing it.
    void use(const std::shared_ptr<Shared>& shared);
    /// Throws if another thread is using it.
    void change(const std::shared_ptr<Shared>& shared);

    template <class T>
    T& reading(const Handle<T>& held) {
        use(held);
        return held->get();
    }

    template <class T>
    T& changing(const Handle<T>& held) {
        change(held);
        return held->get();
    }

    /// Uses the argument `context`.
    Handle<Context> context(py::handle given);

private:
    std::vector<std::shared_ptr<Shared>> used_;
};

/// Runs Python's signal handlers, and throws what they raise. It throws SystemExit once the interpreter is exiting.
void check_signals();

/// Options that send a context's messages to the logger "clbuf", at the end of a call.
LogOptions python_logging();

} // namespace clbuf::python
