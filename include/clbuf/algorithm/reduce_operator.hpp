#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/export.hpp>
#include <clbuf/module.hpp>

#include <filesystem>
#include <memory>
#include <string>

namespace clbuf {

/// The built-in ways to combine Numbers.
enum class Reduction {
    sum, ///< Integers wrap around. Floating-point sums are compensated, and the same from run to run.
    min, ///< Passes over NaNs. With no values it is infinity, or the largest integer.
    max, ///< Passes over NaNs. With no values it is minus infinity, or the smallest integer.
};

/// Names an operator in an OpenCL C file.
struct OperatorOptions {
    std::string combine;  ///< A function `T combine(T a, T b)`, associative and commutative.
    std::string identity; ///< An OpenCL C expression for the T that changes nothing, such as "0" or "empty_box()".
    std::string type;     ///< T's name in the file. Needed only for a struct.
    ModuleOptions module; ///< Defines and include folders for the file.
};

namespace detail {
class ReduceKernel;
} // namespace detail

/// How a reduction combines two values, whose type is known at run time: by a Reduction, or by a function from an
/// OpenCL C file. Copies share the built function, and any thread may use it.
class CLBUF_API RawReduceOperator {
public:
    RawReduceOperator(Reduction built_in) : built_in_(built_in) {}

    /// Builds a function from a file on disk, or from one in `options.module.sources`. That takes time, so keep it.
    RawReduceOperator(const Context& context, ValueType type, const std::filesystem::path& file,
                      const OperatorOptions& options);

private:
    friend detail::ReduceKernel;

    Reduction built_in_ = Reduction::sum;
    std::shared_ptr<const detail::ReduceKernel> custom_;
    ValueType type_;
};

/// A RawReduceOperator for values of type T.
template <DeviceValue T>
class ReduceOperator : public RawReduceOperator {
public:
    ReduceOperator(Reduction built_in) requires Number<T> : RawReduceOperator(built_in) {}

    ReduceOperator(const Context& context, const std::filesystem::path& file, const OperatorOptions& options)
        : RawReduceOperator(context, value_type_of<T>, file, options) {}
};

} // namespace clbuf
