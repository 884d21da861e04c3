#pragma once

#include <clbuf/module.hpp>

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

namespace clbuf::detail {

using Defines = std::map<std::string, std::string>;

/// Builds a file of cl/algorithm. GROUP and BATCH come from the tuning table, unless `defines` has them.
Module build_primitive(const Context& context, const std::string& file, Defines defines);

/// The context's `Program(context, variant...)`, built on first use.
template <class Program, class... Variant>
const Program& cached_program(const Context& context, const Variant&... variant) {
    struct Cache {
        explicit Cache(const Context& /*context*/) {}
        std::mutex mutex;
        std::map<std::tuple<Variant...>, Program> programs;
    };
    auto& cache = context.cached<Cache>();
    const std::lock_guard lock(cache.mutex);
    return cache.programs.try_emplace({variant...}, context, variant...).first->second;
}

/// The context's `Kernels(module)` for a file of cl/algorithm, which is built on first use.
template <class Kernels>
const Kernels& cached_kernels(const Context& context, const std::string& file, const Defines& defines) {
    struct Built : Kernels {
        Built(const Context& owner, const std::string& name, const Defines& macros)
            : Kernels(build_primitive(owner, name, macros)) {}
    };
    return cached_program<Built>(context, file, defines);
}

/// The unsigned integer of 1, 2, 4 or 8 bytes.
ValueType unsigned_type(std::size_t size);

bool is_signed_integer(const ValueType& type);

/// Signed integers as unsigned ones, which wrap around in the same way and so share their programs.
RawView without_sign(const RawView& values);

/// Any elements as the widest unsigned integers that divide their values and the start of both views.
RawView as_words(const RawView& elements, const RawView& partner = {});

/// WORD and WORDS, for kernels that move such elements.
Defines word_defines(std::size_t word_size, std::size_t words);

/// Any keys as the unsigned integers that runs.cl compares. Each float stays a word of its own.
RawView as_key_words(const RawView& keys, const RawView& partner);

/// KEY and FLOATING, for keys.cl.
Defines key_defines(std::size_t key_size, bool floating);

/// The bits of a key to invert so that its order, ascending or descending, is that of an unsigned integer.
std::uint64_t bits_to_flip(const ValueType& key, bool descending);

} // namespace clbuf::detail
