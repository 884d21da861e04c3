#pragma once

#include <clbuf/argument.hpp>
#include <clbuf/export.hpp>
#include <clbuf/native.hpp>
#include <clbuf/range.hpp>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clbuf {

namespace detail {
struct KernelState;

/// One parameter of a TypedKernel, as its C++ signature declares it.
struct Declared {
    Argument::Kind kind;
    ValueType type;
    bool is_const = false;
};
} // namespace detail

/// Where a parameter points. `none` is a parameter passed by value.
enum class AddressSpace { none, global, constant, local };

/// What a kernel may do with an image. `none` is a parameter that is no image.
enum class ImageAccess { none, read_only, write_only, read_write };

/// One parameter of a kernel.
struct CLBUF_API Parameter {
    std::string name;
    /// The type as it was declared, without qualifiers or `*`. That of a pointer to an array is like "float[4]".
    std::string type_name;
    /// The same, but for a typedef the built-in type that it stands for, if any: "float" for `typedef float real`.
    std::string resolved_name;
    AddressSpace space = AddressSpace::none;
    bool is_const = false; ///< Whether the kernel cannot write through it.
    /// The value's or pointee's type, behind any typedef. The size is 0 for `void`, opaque structs, images and
    /// samplers.
    ValueType type;
    ImageAccess access = ImageAccess::none;
    std::size_t image_dimensions = 0; ///< 2 for an `image2d_t`, 3 for an `image3d_t`, and otherwise 0.
    bool is_sampler = false;

    bool is_image() const noexcept { return access != ImageAccess::none; }

    /// Spells the parameter as OpenCL C does, such as "global const float* points".
    std::string declaration() const;
};

/// A kernel's signature and its needs on this device.
struct CLBUF_API KernelInfo {
    std::string name;
    std::vector<Parameter> parameters;
    /// The bytes of local memory that it declares itself.
    std::size_t local_memory = 0;
    /// The bytes of private memory for each work-item. It is 0 on a driver that `hides_private_memory`.
    std::size_t private_memory = 0;
    std::size_t max_work_group_size = 0;
    /// The largest work-group that a launch gets when it names none. It is less where a larger group's private arrays
    /// might overflow the driver's stack.
    std::size_t safe_work_group_size = 0;
    Range::Sizes required_group{}; ///< Its `reqd_work_group_size`, or all zero.

    /// Spells the name and the parameters, such as "scale(global float* points, float factor)".
    std::string signature() const;
};

/// One kernel of a Module. Copies share it, and any thread may launch it.
class CLBUF_API Kernel {
public:
    Kernel(const Kernel&) = default;
    Kernel& operator=(const Kernel&) = default;

    /// Checks the arguments against the signature, then launches on this thread's queue without waiting.
    template <class... Arguments>
    void operator()(const Range& range, Arguments&&... arguments) const {
        launch(range, std::array<Argument, sizeof...(Arguments)>{Argument(arguments)...});
    }

    /// Launches in the same way, with arguments that are chosen at run time.
    void launch(const Range& range, std::span<const Argument> arguments) const;

    /// Returns the same kernel with guard mode on or off, whatever the context's setting.
    /// A guarded launch waits for the kernel, and throws OutOfBounds if it wrote just outside an argument, or to
    /// a const one.
    [[nodiscard]] Kernel guarded(bool on = true) const { return {state_, on}; }

    /// The kernel's name in its OpenCL C source.
    const std::string& name() const noexcept;
    /// The kernel's signature and limits, which a reload may change.
    KernelInfo info() const;

    /// The driver's kernel, which is valid until the module is reloaded. The caller must not release it. Each launch
    /// sets all of its arguments, so raw code must set its own again, and must not race with one.
    cl_kernel native() const;

private:
    friend class Module;
    friend detail::Access;

    Kernel(std::shared_ptr<detail::KernelState> state, bool guard) : state_(std::move(state)), guarded_(guard) {}

    std::shared_ptr<detail::KernelState> state_;
    bool guarded_;
};

} // namespace clbuf
