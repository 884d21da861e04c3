#pragma once

#include "base/logger.hpp"
#include "base/opencl.hpp"

#include <functional>
#include <memory>
#include <thread>

namespace clbuf::detail {

/// Calls functions when commands end. Unlike a driver's own callbacks, they may wait for the device. Thread-safe.
class Callbacks {
public:
    /// Receives the command's final status.
    using Function = std::function<void(cl_int)>;

    Callbacks(Logger log, bool own_thread);
    Callbacks(const Callbacks&) = delete;
    Callbacks& operator=(const Callbacks&) = delete;
    ~Callbacks();

    void add(cl::Event event, Function function);

    /// Returns once the function of every command that has ended has run. Called from such a function, it returns at
    /// once.
    void catch_up();

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
    bool own_thread_;
    std::thread thread_;
};

} // namespace clbuf::detail
