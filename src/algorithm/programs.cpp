#include "algorithm/programs.hpp"

#include "algorithm/tuning.hpp"
#include "base/access.hpp"

#include <clbuf/algorithm.hpp>

#include <numeric>

namespace clbuf::detail {

Module build_primitive(const Context& context, const std::string& file, Defines defines) {
    const Tuning& tuning = tuning_for(context);
    defines.insert({{"GROUP", std::to_string(tuning.group)}, {"BATCH", std::to_string(tuning.batch)}});
    return Module::load(context, algorithm_kernels(), "algorithm/" + file, {.defines = std::move(defines)});
}

const Kernel& cached_kernel(const Context& context, const std::string& file, const Defines& defines,
                            const std::string& name) {
    struct Built {
        Built(const Context& owner, const std::string& path, const Defines& macros) {
            const Module module = build_primitive(owner, path, macros);
            for (const std::string& found : module.kernel_names()) {
                kernels.emplace(found, module.kernel(found));
            }
        }
        std::map<std::string, Kernel> kernels;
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
