#pragma once

#include "base/logger.hpp"
#include "base/opencl.hpp"

#include <functional>
#include <memory>
#include <thread>

namespace clbuf::detail {

/// Calls functions when commands end. A driver's own callbacks may not wait on the device, and these may. Thread-safe.
class Callbacks {
public:
    /// Receives the command's final status.
    using Function = std::function<void(cl_int)>;

    Callbacks(Logger log, bool own_thread);
    Callbacks(const Callbacks&) = delete;
    Callbacks& operator=(const Callbacks&) = delete;
    ~Callbacks();

    void add(cl::Event event, Function function);

    /// Returns once the function of every command that has ended has run. Inside one, it returns at once.
    void catch_up();

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
    bool own_thread_;
    std::thread thread_;
};

} // namespace clbuf::detail
