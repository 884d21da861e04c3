#include "algorithm/programs.hpp"

#include "algorithm/known_answers.hpp"
#include "algorithm/tuning.hpp"
#include "base/access.hpp"

#include <clbuf/algorithm.hpp>

#include <algorithm>
#include <numeric>

namespace clbuf::detail {

/// Made by clbuf-embed.
const Sources& primitive_kernels(); // NOLINT(readability-redundant-declaration): only in a unity build

FittedModule build_fitted(const Context& context, std::size_t group, const std::function<Module(std::size_t)>& build) {
    require_self_test(context, core_self_test());
    for (;; group /= 2) {
        const Module module = build(group);
        const auto fits = [&](const std::string& name) {
            const KernelInfo kernel = module.kernel(name).info();
            return group <= kernel.max_work_group_size && kernel.local_memory <= context.device().local_memory;
        };
        // A kernel that does not fit even the smallest group is left for its launch to refuse, which says why.
        if (group <= smallest_tiled_group || std::ranges::all_of(module.kernel_names(), fits)) {
            return {module, group};
        }
    }
}

Module build_primitive(const Context& context, const std::string& file, std::size_t group, Defines defines) {
    defines.insert({{"GROUP", std::to_string(group)}, {"BATCH", std::to_string(tuning_for(context).batch)}});
    return Module::load(context, algorithm_kernels(), "algorithm/" + file, {.defines = std::move(defines)});
}

const FittedKernel& cached_kernel(const Context& context, const std::string& file, const Defines& defines,
                                  const std::string& name) {
    struct Built {
        Built(const Context& owner, const std::string& path, const Defines& macros) {
            const FittedModule built = build_fitted(owner, tuning_for(owner).group, [&](std::size_t size) {
                return build_primitive(owner, path, size, macros);
            });
            for (const std::string& found : built.module.kernel_names()) {
                kernels.emplace(found, built.kernel(found));
            }
        }
        std::map<std::string, FittedKernel> kernels;
    };
    return cached_program<Built>(context, file, defines).kernels.at(name);
}

ValueType unsigned_type(std::size_t size) {
    switch (size) {
    case 1:
        return value_type_of<std::uint8_t>;
    case 2:
        return value_type_of<std::uint16_t>;
    case 4:
        return value_type_of<std::uint32_t>;
    default:
        return value_type_of<std::uint64_t>;
    }
}

bool is_signed_integer(const ValueType& type) {
    return type.is_integer() && type != unsigned_type(type.size);
}

RawView without_sign(const RawView& values) {
    return is_signed_integer(values.type()) ? as_words(values) : values;
}

RawView as_words(const RawView& elements, const RawView& partner) {
    const std::size_t offsets = Access::offset_bytes(elements) | Access::offset_bytes(partner);
    const std::size_t word_size = std::gcd(elements.type().size | offsets, sizeof(std::uint64_t));
    return elements.as(unsigned_type(word_size), elements.element_size() * (elements.type().size / word_size));
}

Defines word_defines(std::size_t word_size, std::size_t words) {
    return {{"WORD", unsigned_type(word_size).name()}, {"WORDS", std::to_string(words)}};
}

RawView as_key_words(const RawView& keys, const RawView& partner) {
    const ValueType& type = keys.type();
    return type.is_floating_point() ? keys.as(unsigned_type(type.size / type.lanes), keys.element_size() * type.lanes)
                                    : as_words(keys, partner);
}

Defines key_defines(std::size_t key_size, bool floating) {
    return {{"KEY", unsigned_type(key_size).name()}, {"FLOATING", floating ? "1" : "0"}};
}

std::uint64_t bits_to_flip(const ValueType& key, bool descending) {
    const std::uint64_t sign_bit = std::uint64_t{1} << (8 * key.size - 1);
    return (key == unsigned_type(key.size) ? 0 : sign_bit) ^ (descending ? sign_bit | (sign_bit - 1) : 0);
}

} // namespace clbuf::detail

const clbuf::Sources& clbuf::algorithm_kernels() {
    return detail::primitive_kernels();
}
