#pragma once

#include "os/program.hpp"

#include <clbuf/os.hpp>

#include <optional>
#include <string>

namespace clbuf::test {

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name), old_(os::variable(name)) {
        os::set_environment(name, value);
    }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

    ~ScopedVariable() { os::set_environment(name_, old_.empty() ? std::nullopt : std::optional(old_)); }

private:
    const char* name_;
    std::string old_;
};

} // namespace clbuf::test
