#include <clbuf/algorithm/select_ranks.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <cstring>
#include <numeric>

namespace clbuf {
namespace detail {
namespace {

/// The struct of that name in select_ranks.cl.
struct SelectionPass {
    std::uint64_t flip = 0;
    std::uint64_t prefix_mask = 0;
    std::uint32_t shift = 0;
    std::uint32_t bits = 0;
    std::uint32_t prefixes = 0;
    std::uint32_t has_tally = 0;
};

/// The search for one rank of one component.
struct RankSearch {
    std::uint64_t prefix = 0; ///< The bits of the value's ordinal that are known so far.
    std::size_t rank = 0;     ///< The value's rank among those with that prefix.
};

/// The distinct prefixes of each component in ascending order, in rows of equal length. A short row repeats its last.
std::vector<std::uint64_t> prefix_table(const std::vector<RankSearch>& searches, std::size_t width) {
    std::vector<std::vector<std::uint64_t>> rows(width);
    for (std::size_t i = 0; i < searches.size(); ++i) {
        rows[i % width].push_back(searches[i].prefix);
    }
    std::size_t longest = 0;
    for (auto& row : rows) {
        std::ranges::sort(row);
        row.erase(std::unique(row.begin(), row.end()), row.end());
        longest = std::max(longest, row.size());
    }
    std::vector<std::uint64_t> table;
    for (const auto& row : rows) {
        table.insert(table.end(), row.begin(), row.end());
        table.insert(table.end(), longest - row.size(), row.back());
    }
    return table;
}

/// The next digit's width: as wide as keeps the counts in local memory and fewer than the values, in even passes.
std::size_t choose_digit_bits(const RawView& values, std::size_t prefixes, std::size_t bits_left) {
    constexpr std::size_t fewest_bits = 4;
    const Tuning& tuning = tuning_for(values.context());
    const std::size_t counts = std::min(tally_capacity(values.context().device()), std::max(values.count(), 4 * kib));
    const std::size_t fitting = std::bit_width(counts / prefixes / 2);
    return divide_up(bits_left, divide_up(bits_left, std::clamp(fitting, fewest_bits, tuning.selection_bits)));
}

/// Runs one pass, and returns a count for each entry of `table` and each digit.
std::vector<std::uint32_t> count_next_digits(const RawView& values, const std::vector<std::uint64_t>& table,
                                             SelectionPass pass) {
    const Context context = values.context();
    const Tuning& tuning = tuning_for(context);
    const Defines defines = key_defines(values.type().size, values.type().is_floating_point());
    const FittedKernel& kernel = cached_kernel(context, "select_ranks.cl", defines, "count_next_digits");
    const std::size_t bins = std::size_t{pass.prefixes} << pass.bits;
    pass.has_tally = bins <= tally_capacity(context.device()) ? 1 : 0;
    const std::size_t tally = pass.has_tally != 0 ? bins : 1;
    const Grain grain{std::max(tuning.histogram.least_chunk, 4 * tally), tuning.histogram.chunks_per_unit};
    const Chunks chunks = Chunks::of(values.count(), context.device(), grain, kernel.group);
    const BufferGPU<std::uint64_t> prefixes(context, table, {.name = "selection prefixes"});
    BufferGPU<std::uint32_t> counts(context, table.size() << pass.bits, {.name = "selection counts"});
    kernel(chunks.range(kernel.group, values.element_size()), with_offset(as_words(values).as_const()), values.count(),
           chunks.size, pass, prefixes, counts, Local<std::uint32_t>{tally});
    return counts.download();
}

/// Extends each search's prefix by the digit at which the running count passes its rank.
void narrow_searches(std::vector<RankSearch>& searches, const std::vector<std::uint64_t>& table,
                     std::vector<std::uint32_t> counts, const SelectionPass& pass) {
    const std::ptrdiff_t digits = std::ptrdiff_t{1} << pass.bits;
    for (auto row = counts.begin(); row != counts.end(); row += digits) {
        std::exclusive_scan(row, row + digits, row, 0U);
    }
    for (std::size_t i = 0; i < searches.size(); ++i) {
        RankSearch& search = searches[i];
        const auto prefixes = table.begin() + static_cast<std::ptrdiff_t>(i * pass.prefixes % table.size());
        const auto entry = std::upper_bound(prefixes, prefixes + pass.prefixes, search.prefix) - 1;
        const auto row = counts.begin() + (entry - table.begin()) * digits;
        const auto digit = std::upper_bound(row, row + digits, search.rank) - 1;
        search.prefix |= static_cast<std::uint64_t>(digit - row) << pass.shift;
        search.rank -= *digit;
    }
}

/// Undoes ordinal_of() of keys.cl, and writes the value's bytes to `target`.
template <class Key>
void store_value(Key ordinal, const ValueType& type, void* target) {
    constexpr Key sign_bit = Key{1} << (8 * sizeof(Key) - 1);
    Key bits = ordinal ^ static_cast<Key>(bits_to_flip(type, false));
    if (type.is_floating_point() && (bits & sign_bit) != 0) {
        bits = -bits | sign_bit;
    }
    std::memcpy(target, &bits, sizeof bits);
}

} // namespace
} // namespace detail

void select_ranks(const UntypedView& values, std::span<const std::size_t> ranks, HostOutput result) {
    using namespace detail;
    const Checks check{"select_ranks"};
    const Operand input{"values", values};
    const ValueType& type = values.type();
    const std::size_t width = values.element_size();
    check.numbers(input);
    check.countable(input);
    check.host_values("result", result.type, result.size, ranks.size() * width, input);
    std::vector<RankSearch> searches;
    for (const std::size_t rank : ranks) {
        if (rank >= values.count()) {
            check.refuse(fmt::format("there is no rank {}, as {} number {}", rank, input.describe(), values.count()));
        }
        searches.insert(searches.end(), width, {.rank = rank});
    }

    SelectionPass pass{.flip = bits_to_flip(type, false), .shift = static_cast<std::uint32_t>(8 * type.size)};
    while (pass.shift > 0 && !searches.empty()) {
        const std::vector<std::uint64_t> table = prefix_table(searches, width);
        pass.prefixes = static_cast<std::uint32_t>(table.size() / width);
        pass.bits = static_cast<std::uint32_t>(choose_digit_bits(values, pass.prefixes, pass.shift));
        pass.shift -= pass.bits;
        narrow_searches(searches, table, count_next_digits(values, table, pass), pass);
        pass.prefix_mask = ~std::uint64_t{0} << pass.shift;
    }
    for (std::size_t i = 0; i < searches.size(); ++i) {
        void* target = static_cast<std::byte*>(result.data) + i * type.size;
        type.size == 4 ? store_value(static_cast<std::uint32_t>(searches[i].prefix), type, target)
                       : store_value(searches[i].prefix, type, target);
    }
}

} // namespace clbuf
