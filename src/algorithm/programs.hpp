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
const Kernel& cached_kernel(const Context& context, const std::string& file, const Defines& defines,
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
