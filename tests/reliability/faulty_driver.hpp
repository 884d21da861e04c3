#pragma once

#include <cstddef>
#include <functional>
#include <limits>

namespace clbuf::test {

// This test program defines OpenCL's entry points itself, and passes each call on to the real library.
// PoCL's single-threaded device goes by the name of llvmpipe.

enum class Call { setup, allocation, build, enqueue, completion };

/// While it lives, counts the calls of one kind, and fails those numbered from `first` to `last`.
class Fault {
public:
    static constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

    Fault(Call kind, std::size_t first, std::size_t last);
    Fault(const Fault&) = delete;
    Fault& operator=(const Fault&) = delete;
    ~Fault();

    /// Counts a call, and tells whether it is to fail.
    bool strikes(Call call) noexcept;
    bool has_struck() const noexcept { return calls_ > first_; }

private:
    Call kind_;
    std::size_t first_;
    std::size_t last_;
    std::size_t calls_ = 0;
};

/// While it lives, `call` runs before each driver call that may wait for the device.
class OnWait {
public:
    explicit OnWait(std::function<void()> call);
    OnWait(const OnWait&) = delete;
    OnWait& operator=(const OnWait&) = delete;
    ~OnWait();
};

/// References to OpenCL objects that have been taken and not given back.
std::ptrdiff_t live_references();

} // namespace clbuf::test
