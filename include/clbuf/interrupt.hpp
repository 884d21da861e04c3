#pragma once

#include <clbuf/export.hpp>

namespace clbuf {

/// While it lives, this thread calls `check` about 20 times a second as it waits for the device's earlier work: in
/// finish(), a transfer, a mapping, a guarded launch, or a primitive that returns a result.
///
/// What `check` throws ends the waiting call, whose outputs are then unspecified. The device's work goes on. `check`
/// must not call into clbuf. Scopes nest, and a null `check` turns the checks off, as a destructor needs.
class CLBUF_API InterruptScope {
public:
    using Check = void (*)();

    explicit InterruptScope(Check check) noexcept;
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;
    ~InterruptScope();

private:
    Check enclosing_;
};

} // namespace clbuf
