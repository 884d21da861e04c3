#pragma once

namespace clbuf::detail {

/// The process's one T. It is never destroyed, so the destructors of the host's statics may use it.
template <class T>
T& immortal() {
    static T* const instance = new T;
    return *instance;
}

} // namespace clbuf::detail
