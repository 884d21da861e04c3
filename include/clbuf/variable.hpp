#pragma once

#include <clbuf/mirror.hpp>

#include <span>
#include <string>

namespace clbuf {

/// One value on the device, mirrored on the host, for parameters or results that kernels reach through a pointer.
template <DeviceValue T>
class Variable : public detail::FixedSizeBuffer<T> {
public:
    /// Makes a value of zeroes.
    explicit Variable(const Context& context, std::string name = {})
        : detail::FixedSizeBuffer<T>(context, 1, Mirror{1}, {.name = std::move(name)}) {}

    /// The mirror's value.
    T& operator*() noexcept { return this->host().front(); }
    const T& operator*() const noexcept { return this->host().front(); }
    T* operator->() noexcept { return &**this; }
    const T* operator->() const noexcept { return &**this; }

    /// Sets the value on the device and in the mirror.
    void set(const T& value) {
        this->upload(std::span(&value, 1));
        **this = value;
    }

    /// Fetches the device's value into the mirror, and returns it.
    const T& get() {
        this->to_host();
        return **this;
    }
};

} // namespace clbuf
