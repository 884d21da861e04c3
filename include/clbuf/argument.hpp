#pragma once

#include <clbuf/margins.hpp>
#include <clbuf/raw_buffer.hpp>
#include <clbuf/sampler.hpp>

#include <cstddef>
#include <type_traits>

namespace clbuf {

class Image;

/// Asks for local memory of `count` values, as the argument for a `local T*` parameter.
template <DeviceValue T>
struct Local {
    std::size_t count = 0;
};

/// A view that a kernel uses in place, at any alignment. with_offset() makes one.
struct WithOffset {
    RawView view;
};

/// Binds to two parameters, `global T* base, ulong offset`: the view starts at `base + offset`. Nothing is copied.
inline WithOffset with_offset(RawView view) {
    return {std::move(view)};
}

/// One kernel argument, with its type known at run time. Like `std::string_view`, it refers to what it was made from.
class Argument {
public:
    /// What it binds to: a global or constant pointer, one with its offset, a local pointer, a value, an image or a
    /// sampler.
    enum class Kind { memory, memory_with_offset, local, value, image, sampler };

    Argument(Buffer& buffer) : kind_(Kind::memory), view_(&buffer.whole_) {}
    Argument(const Buffer& buffer) : kind_(Kind::memory), is_const_(true), view_(&buffer.whole_) {}
    Argument(const RawView& view) : kind_(Kind::memory), is_const_(view.is_const()), view_(&view) {}
    Argument(const WithOffset& given)
        : kind_(Kind::memory_with_offset), is_const_(given.view.is_const()), view_(&given.view) {}

    Argument(Image& image) : kind_(Kind::image), data_(&image) {}
    Argument(const Image& image) : kind_(Kind::image), is_const_(true), data_(&image) {}
    Argument(const Sampler& sampler) : kind_(Kind::sampler), data_(&sampler) {}

    template <class T>
    Argument(const Local<T>& memory) : Argument(local(value_type_of<T>, memory.count)) {}

    /// Passes a number, a vector (`std::array`, `cl_float4`) or a struct.
    template <DeviceValue T>
    Argument(const T& given) : Argument(value(value_type_of<T>, &given)) {}

    /// Asks for local memory of `count` values.
    static Argument local(ValueType type, std::size_t count) { return {Kind::local, type, nullptr, count}; }
    /// Passes the value at `data`, which is not copied until the launch.
    static Argument value(ValueType type, const void* data) { return {Kind::value, type, data, 1}; }

    Kind kind() const noexcept { return kind_; }
    /// The type of the value, or of each value in the memory.
    const ValueType& type() const noexcept { return view_ != nullptr ? view_->type() : type_; }
    /// The buffer or view, or null for any other kind.
    const RawView* view() const noexcept { return view_; }
    /// Whether the memory must not be written.
    bool is_const() const noexcept { return is_const_; }
    /// The bytes of a value, or null for any other kind.
    const void* data() const noexcept { return data_of<void>(Kind::value); }
    /// The image or the sampler, or null for any other kind.
    const Image* image() const noexcept { return data_of<Image>(Kind::image); }
    const Sampler* sampler() const noexcept { return data_of<Sampler>(Kind::sampler); }
    /// How many values local memory holds.
    std::size_t count() const noexcept { return count_; }

    /// What a guarded launch puts around a buffer or view. Of equal views, the first decides.
    Margins margins() const noexcept { return margins_; }
    void set_margins(Margins margins) noexcept { margins_ = margins; }

private:
    template <class T>
    const T* data_of(Kind kind) const noexcept {
        return kind_ == kind ? static_cast<const T*>(data_) : nullptr;
    }

    Argument(Kind kind, ValueType type, const void* data, std::size_t count)
        : kind_(kind), type_(type), data_(data), count_(count) {}

    Kind kind_;
    bool is_const_ = false;
    Margins margins_;
    const RawView* view_ = nullptr;
    ValueType type_;
    const void* data_ = nullptr;
    std::size_t count_ = 0;
};

} // namespace clbuf
