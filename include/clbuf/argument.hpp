#pragma once

#include <clbuf/margins.hpp>
#include <clbuf/native.hpp>
#include <clbuf/raw_buffer.hpp>
#include <clbuf/sampler.hpp>

#include <cstddef>
#include <cstdint>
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

/// What the caller knows of a kernel's use of a view, and the signature does not say.
enum class Assurance : std::uint8_t { none, only_read, may_overlap };

/// A view with an assurance. only_read() and may_overlap() make one.
struct Assured {
    RawView view;
    Assurance assurance;
    bool with_offset = false;
};

/// Says that the kernel only reads this view, although its parameter is not const. So the view may be const, and may
/// overlap others. If the kernel writes one of those, it reads a copy that was made before the launch.
inline Assured only_read(RawView view) {
    return {std::move(view), Assurance::only_read};
}
inline Assured only_read(WithOffset given) {
    return {std::move(given.view), Assurance::only_read, true};
}

/// Says that the kernel means to share this view's bytes with other arguments, although it writes them. None is copied,
/// so each must be aligned or go with_offset(), and guard mode leaves them alone.
inline Assured may_overlap(RawView view) {
    return {std::move(view), Assurance::may_overlap};
}
inline Assured may_overlap(WithOffset given) {
    return {std::move(given.view), Assurance::may_overlap, true};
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
    Argument(const Assured& given)
        : kind_(given.with_offset ? Kind::memory_with_offset : Kind::memory), is_const_(given.view.is_const()),
          assurance_(given.assurance), view_(&given.view) {}

    /// Passes a null pointer, for a buffer that the kernel can do without.
    Argument(std::nullptr_t) : kind_(Kind::memory) {}
    /// Passes a buffer or an image of the host's own. Its type is not checked, and its use is ordered only by the
    /// queue.
    Argument(cl_mem memory) : kind_(Kind::memory), data_(memory) {}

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
    /// The buffer or view, or null for any other kind, for a null pointer and for a `cl_mem`.
    const RawView* view() const noexcept { return view_; }
    /// Whether the memory must not be written.
    bool is_const() const noexcept { return is_const_; }
    Assurance assurance() const noexcept { return assurance_; }
    /// The host's own memory, or null for anything else.
    cl_mem native() const noexcept { return const_cast<cl_mem>(data_of<std::remove_pointer_t<cl_mem>>(Kind::memory)); }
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
    Assurance assurance_ = Assurance::none;
    Margins margins_;
    const RawView* view_ = nullptr;
    ValueType type_;
    const void* data_ = nullptr;
    std::size_t count_ = 0;
};

} // namespace clbuf
