#pragma once

#include <clbuf/module.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

namespace clbuf::detail {

using Defines = std::map<std::string, std::string>;

/// A kernel, and the size of the work-groups that it was built for.
struct FittedKernel : Kernel {
    std::size_t group;
};

/// A module whose kernels are all built for work-groups of one size.
struct FittedModule {
    Module module;
    std::size_t group;

    FittedKernel kernel(std::string_view name) const { return {module.kernel(name), group}; }
};

/// Calls `build` with `group`, and then with smaller groups for as long as a kernel is beyond its own work-group limit
/// or the device's local memory. A driver tells those only of a kernel that it has built.
FittedModule build_fitted(const Context& context, std::size_t group, const std::function<Module(std::size_t)>& build);

/// Builds a file of cl/algorithm. BATCH comes from the tuning table, unless `defines` has it.
Module build_primitive(const Context& context, const std::string& file, std::size_t group, Defines defines);

/// Makes a `Program(context, variant...)` on first use, and keeps it in the context for later calls.
template <class Program, class... Variant>
const Program& cached_program(const Context& context, const Variant&... variant) {
    struct Cache {
        explicit Cache(const Context& /*context*/) {}
        std::mutex mutex;
        std::map<std::tuple<Variant...>, Program, std::less<>> programs;
    };
    auto& cache = context.cached<Cache>();
    const std::lock_guard lock(cache.mutex);
    // Looking up by references spares the common case a copy of the variant.
    if (const auto found = cache.programs.find(std::tie(variant...)); found != cache.programs.end()) {
        return found->second;
    }
    return cache.programs.try_emplace({variant...}, context, variant...).first->second;
}

/// A kernel of a file of cl/algorithm. The context builds the file on first use with these macros, and keeps it.
const FittedKernel& cached_kernel(const Context& context, const std::string& file, const Defines& defines,
                                  const std::string& name);

/// The unsigned integer of 1, 2, 4 or 8 bytes.
ValueType unsigned_type(std::size_t size);

bool is_signed_integer(const ValueType& type);

/// Views signed integers as unsigned ones, which wrap around in the same way and so can share their kernels.
RawView without_sign(const RawView& values);

/// Views any elements as words: the widest unsigned integers that divide a value's size, and that are aligned both here
/// and in the `partner` that the elements move to or from.
RawView as_words(const RawView& elements, const RawView& partner = {});

/// The macros WORD and WORDS, for kernels that move elements of that many words.
Defines word_defines(std::size_t word_size, std::size_t words);

/// Views any keys as the unsigned integers that runs.cl compares. Each float stays a word of its own.
RawView as_key_words(const RawView& keys, const RawView& partner);

/// The macros KEY and FLOATING, for keys.cl.
Defines key_defines(std::size_t key_size, bool floating);

/// The bits of a key to invert so that its order, ascending or descending, is that of an unsigned integer.
std::uint64_t bits_to_flip(const ValueType& key, bool descending);

} // namespace clbuf::detail
