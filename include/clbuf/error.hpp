#pragma once

#include <clbuf/export.hpp>

#include <stdexcept>
#include <string>

namespace clbuf {

/// The base of every exception that clbuf throws.
class CLBUF_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A call or its input was wrong. Nothing has changed.
class CLBUF_API ArgumentError : public Error {
public:
    using Error::Error;
};

/// OpenCL C did not compile. The message holds the compiler's diagnostics. Nothing has changed.
class CLBUF_API BuildError : public Error {
public:
    using Error::Error;
};

/// A request did not fit, even after the pool had moved buffers together and given idle memory back.
/// Nothing has changed.
class CLBUF_API OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Guard mode found a write outside a buffer or view, or to a const one. What the kernel was free to write is kept.
class CLBUF_API OutOfBounds : public Error {
public:
    using Error::Error;
};

/// An OpenCL call failed. That call's outputs are unspecified; every object can still be destroyed.
class CLBUF_API DriverError : public Error {
public:
    DriverError(const std::string& message, int code) : Error(message), code_(code) {}

    /// The OpenCL error code, such as CL_OUT_OF_RESOURCES.
    int code() const noexcept { return code_; }

private:
    int code_;
};

} // namespace clbuf
