#include "algorithm/permute.hpp"

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::detail {
namespace {

struct PermuteProgram {
    PermuteProgram(const Context& context, std::size_t word_size, std::size_t words)
        : PermuteProgram(build(context, word_size, words)) {}

    explicit PermuteProgram(const Module& module) : permute(module.kernel("permute")), iota(module.kernel("iota")) {}

    static Module build(const Context& context, std::size_t word_size, std::size_t words) {
        Defines defines = word_defines(word_size, words);
        const Tuning& tuning = tuning_for(context);
        defines.insert({{"WORDS_AHEAD", std::to_string(tuning.words_ahead)},
                        {"PREFETCH_FROM", std::to_string(tuning.prefetch_from)}});
        return build_primitive(context, "permute.cl", std::move(defines));
    }

    static const PermuteProgram& of(const RawView& words) {
        return cached_program<PermuteProgram>(words.context(), words.type().size, words.element_size());
    }

    Kernel permute;
    Kernel iota;
};

Chunks split_words(const Context& context, std::size_t word_count) {
    const Tuning& tuning = tuning_for(context);
    return Chunks::of(word_count, context.device(), tuning.permute, tuning.group * tuning.batch);
}

[[noreturn]] void refuse_worst_index(const Checks& check, const RawView& indices, Operand indexed) {
    const auto [bits, position] = max_element(BufferView<const std::uint32_t>(indices, 1));
    const std::int64_t index = is_signed_integer(indices.type()) ? static_cast<std::int32_t>(bits) : std::int64_t{bits};
    check.refuse(fmt::format("value {} of {} is {}, but {} has {} elements", position,
                             Operand{"indices", indices}.describe(), index, indexed.describe(), indexed.view.count()));
}

void permute(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range,
             bool scatters) {
    const Checks check{scatters ? "scatter" : "gather"};
    const Operand source{"input", input};
    const Operand destination{"output", output};
    const Operand indexed = scatters ? destination : source;
    check.count(scatters ? source : destination, indices.value_count(), {"indices", indices});
    check.element_size(destination, input.element_size());
    check.apart(source, destination);
    check.apart({"indices", indices}, destination);
    if (indices.empty()) {
        return;
    }
    // As an unsigned number, a negative index is a large one.
    const BufferView<const std::uint32_t> flat(indices, 1);
    const std::size_t limit =
        std::min(indexed.view.count(), std::size_t{1} << (is_signed_integer(indices.type()) ? 31 : 32));
    const Context context = input.context();
    const RawView words = as_words(input).as_const();
    const PermuteProgram& program = PermuteProgram::of(words);
    const std::size_t word_count = indices.value_count() * words.element_size();
    const Chunks chunks = split_words(context, word_count);

    // The kernel reads the check's outcome itself, so the device need not stand idle while the host does.
    const bool checks = out_of_range == OutOfRange::refuse;
    BufferGPU<std::uint32_t> largest(context, checks ? 1 : 0, uninitialized, {.name = "largest index"});
    if (checks) {
        reduce_into(flat, largest, Reduction::max);
    }
    program.permute(chunks.range(tuning_for(context).group), with_offset(words), with_offset(flat),
                    with_offset(as_words(output)), limit, word_count, chunks.size, std::uint32_t{scatters},
                    std::uint32_t{checks}, largest);
    if (checks && largest.download().front() >= limit) {
        refuse_worst_index(check, indices, indexed);
    }
}

} // namespace

void gather(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range) {
    permute(input, indices, output, out_of_range, false);
}

void scatter(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range) {
    permute(input, indices, output, out_of_range, true);
}

BufferGPU<std::uint32_t> indices_of(const RawView& elements) {
    const Context context = elements.context();
    BufferGPU<std::uint32_t> indices(context, elements.count(), uninitialized, {.name = "element indices"});
    const Chunks chunks = split_words(context, indices.count());
    PermuteProgram::of(as_words(elements))
        .iota(chunks.range(tuning_for(context).group), indices, indices.count(), chunks.size);
    return indices;
}

} // namespace clbuf::detail
