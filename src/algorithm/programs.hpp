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

/// The unsigned integer of 1, 2, 4 or 8 bytes.
ValueType unsigned_type(std::size_t size);

bool is_signed_integer(const ValueType& type);

/// Signed integers as unsigned ones, which wrap around in the same way and so share their programs.
RawView without_sign(const RawView& values);

/// Any elements as the widest unsigned integers that divide their values and the start of both views.
RawView as_words(const RawView& elements, const RawView& partner = {});

/// WORD and WORDS, for kernels that move such elements.
Defines word_defines(std::size_t word_size, std::size_t words);

} // namespace clbuf::detail
