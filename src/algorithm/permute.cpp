#include "algorithm/permute.hpp"

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/host_flags.hpp"
#include "algorithm/move_job.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::detail {
namespace {

struct PermuteProgram {
    PermuteProgram(const Context& context, std::size_t word_size, std::size_t words)
        : PermuteProgram(build_primitive(context, "permute.cl", move_defines(context, word_size, words))) {}

    explicit PermuteProgram(const Module& module)
        : check_indices(module.kernel("check_indices")), permute(module.kernel("permute")),
          iota(module.kernel("iota")) {}

    static const PermuteProgram& of(const RawView& words) {
        return cached_program<PermuteProgram>(words.context(), words.type().size, words.element_size());
    }

    Kernel check_indices;
    Kernel permute;
    Kernel iota;
};

Chunks split_words(const Context& context, std::size_t count, std::size_t words) {
    const Tuning& tuning = tuning_for(context);
    return Chunks::of(count * words, context.device(), tuning.permute, tuning.group > 1 ? tuning.group : words);
}

bool has_fault(const Faults& faults) {
    return !faults.empty() && std::ranges::max(faults.download()) != 0;
}

/// Starts a job in the order of its indices, and returns false if it checks them and one is bad.
bool move_directly(const MoveJob& job) {
    const Context context = job.input.context();
    const Tuning& tuning = tuning_for(context);
    const PermuteProgram& program = PermuteProgram::of(job.input);
    const std::size_t count = job.indices.count();
    const bool checks_all = job.checks && count <= tuning.most_checked_in_place;
    const Chunks checked = Chunks::of(count, context.device(), tuning.check, tuning.group);
    Faults faults(context, !job.checks ? 0 : checks_all ? 1 : checked.count, uninitialized, {.name = "index faults"});
    HostFlags all_good(context, faults.count());
    if (job.checks && !checks_all) {
        program.check_indices(checked.range(tuning.group), with_offset(job.indices), count, job.limit, checked.size,
                              faults, all_good.buffer());
    }
    const Chunks chunks = split_words(context, count, job.input.element_size());
    // An array that nearly fits in the cache is served in two halves, although that reads the indices twice.
    const std::size_t bytes = job.bytes_worth_ordering(tuning.windows);
    const std::size_t windows = bytes >= tuning.windows.halves_from && bytes < tuning.windows.binned_from ? 2 : 1;
    program.permute(chunks.range(tuning.group, windows), with_offset(job.input), with_offset(job.indices),
                    with_offset(job.output), count, job.limit, std::uint32_t{job.scatters}, chunks.size,
                    divide_up(job.limit, windows), std::uint32_t{checks_all}, faults, faults.count(),
                    checks_all ? all_good.buffer().view() : all_good.buffer().view().view(0, 0));
    return all_good.are_all_raised() || !has_fault(faults);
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
    const std::size_t limit =
        std::min(indexed.view.count(), std::size_t{1} << (is_signed_integer(indices.type()) ? 31 : 32));
    const MoveJob job{as_words(input, output).as_const(),
                      BufferView<const std::uint32_t>(indices, 1),
                      as_words(output, input),
                      limit,
                      scatters,
                      out_of_range == OutOfRange::refuse};
    if (const std::optional<Faults> binned = move_binned(job); binned ? has_fault(*binned) : !move_directly(job)) {
        refuse_worst_index(check, indices, indexed);
    }
}

} // namespace

Defines move_defines(const Context& context, std::size_t word_size, std::size_t words) {
    Defines defines = word_defines(word_size, words);
    const Tuning& tuning = tuning_for(context);
    defines.insert({{"ELEMENTS_AHEAD", std::to_string(tuning.elements_ahead)},
                    {"PREFETCH_FROM", std::to_string(tuning.prefetch_from)},
                    {"UNCACHED_FROM", fmt::format("{}UL", tuning.scatters_uncached_from)}});
    return defines;
}

void gather(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range) {
    permute(input, indices, output, out_of_range, false);
}

void scatter(const RawView& input, const RawView& indices, const RawView& output, OutOfRange out_of_range) {
    permute(input, indices, output, out_of_range, true);
}

BufferGPU<std::uint32_t> indices_of(const RawView& elements) {
    const Context context = elements.context();
    BufferGPU<std::uint32_t> indices(context, elements.count(), uninitialized, {.name = "element indices"});
    const Chunks chunks = split_words(context, indices.count(), 1);
    PermuteProgram::of(as_words(elements))
        .iota(chunks.range(tuning_for(context).group), indices, indices.count(), chunks.size);
    prepare_binned(as_words(elements));
    return indices;
}

} // namespace clbuf::detail
