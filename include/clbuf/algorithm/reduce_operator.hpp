#pragma once

#include <clbuf/algorithm/concepts.hpp>
#include <clbuf/module.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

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

/// Every built-in operator of the reduce kernels. It starts as Reduction does.
enum class Fold { sum, min, max, bounds, min_element, max_element };

struct ReduceProgram;

/// A Fold, or a user's operator.
struct Reducer {
    Reducer(Fold built_in) : fold(built_in) {}
    Reducer(const Context& context, ValueType type, std::string_view file, const OperatorOptions& options);

    Fold fold = Fold::sum;
    std::shared_ptr<const ReduceProgram> custom;
};

} // namespace detail

/// How a reduction combines two values: a Reduction, or a function from an OpenCL C file.
/// Making one of the latter builds it, so keep it. Copies share it, and any thread may use it.
template <DeviceValue T>
class ReduceOperator {
public:
    ReduceOperator(Reduction built_in) requires Number<T> : reducer_(static_cast<detail::Fold>(built_in)) {}

    /// Builds a function from a file on disk, or from one in `options.module.sources`.
    ReduceOperator(const Context& context, const std::filesystem::path& file, const OperatorOptions& options)
        : reducer_(context, value_type_of<T>, file.string(), options) {}

    /// The untyped form.
    const detail::Reducer& reducer() const noexcept { return reducer_; }

private:
    detail::Reducer reducer_;
};

} // namespace clbuf
