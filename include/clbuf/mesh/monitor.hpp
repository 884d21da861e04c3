#pragma once

#include <clbuf/error.hpp>
#include <clbuf/export.hpp>

#include <functional>
#include <stop_token>

namespace clbuf::mesh {

/// A long computation was asked to stop. It has freed what it held, and the context is still usable.
class CLBUF_MESH_API Cancelled : public Error {
public:
    Cancelled() : Error("the computation was cancelled") {}
};

/// Follows a long computation, and may stop it.
struct Monitor {
    /// Told the share that is done, which rises from 0 to 1. Calls never overlap.
    std::function<void(double)> progress;
    /// A request makes the computation throw `Cancelled` after its current step.
    std::stop_token stop;

    /// Passes `done` on, then throws `Cancelled` if a stop was requested.
    void report(double done) const {
        if (progress) {
            progress(done);
        }
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    /// A monitor for the step that takes this one from `from` to `to`. It must not outlive this one.
    Monitor part(double from, double to) const {
        return {[this, from, to](double done) { report(done < 1 ? from + done * (to - from) : to); }, stop};
    }
};

} // namespace clbuf::mesh
