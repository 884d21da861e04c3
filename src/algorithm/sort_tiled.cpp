#include "algorithm/chunks.hpp"
#include "algorithm/sort_passes.hpp"

#include <clbuf/algorithm/scan.hpp>

#include <bit>
#include <utility>

namespace clbuf::detail {
namespace {

/// A look-back state has 30 bits for a place, which the last tile's padding may exceed by less than a tile.
constexpr std::size_t look_back_limit = (std::size_t{1} << 30) - (std::size_t{1} << 16);

/// The shape of a tile, which follows from the size of a group.
struct Tile {
    std::size_t group;
    std::size_t run; ///< Keys for each work-item.
    std::size_t digit_bits;
};

/// Each value of a digit needs a work-item, and TileMemory must fit in local memory with a little to spare.
Tile tile_for(const Context& context, const SortVariant& variant, std::size_t group) {
    const Tuning& tuning = tuning_for(context);
    const std::size_t digit_bits = std::min<std::size_t>(tuning.digit_bits, std::bit_width(group) - 1);
    const std::size_t tables = (group / 32 * 2 + 4) << digit_bits;
    const std::size_t room = context.device().local_memory - tables - 256;
    return {group, std::min(tuning.sort_run, room / (group * (variant.key_size + variant.value_size))), digit_bits};
}

FittedModule build_tiled_sort(const Context& context, const SortVariant& variant, bool looks_back) {
    return build_fitted(context, tuning_for(context).sort_group, [&](std::size_t group) {
        const Tile tile = tile_for(context, variant, group);
        Defines defines = variant.defines(tile.digit_bits);
        defines.insert({{"RUN", std::to_string(tile.run)}, {"LOOK_BACK", looks_back ? "1" : "0"}});
        return build_primitive(context, "sort_tiled.cl", group, std::move(defines));
    });
}

struct TiledSort {
    TiledSort(const Context& context, const SortVariant& variant, bool looks_back)
        : built(build_tiled_sort(context, variant, looks_back)) {}

    FittedModule built;
    Kernel count_digits = built.module.kernel("count_digits");
    Kernel distribute = built.module.kernel("distribute");
};

} // namespace

void sort_in_tiles(const SortJob& job) {
    const Context context = job.keys.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t count = job.keys.count();
    const bool looks_back = tuning.looks_back && count < look_back_limit;
    const auto& [built, count_digits, distribute] = cached_program<TiledSort>(context, job.variant, looks_back);
    const auto [group, run, digit_bits] = tile_for(context, job.variant, built.group);

    const Chunks tiles = Chunks::of(count, group * run, 1);
    const std::size_t digits = std::size_t{1} << digit_bits;
    const std::size_t table_size = tiles.count * digits;

    // The kernel `distribute` describes what `places` and `totals` hold.
    Buffer spare_keys(context, job.keys.type(), count, uninitialized, {.name = "sort keys"});
    Buffer spare_values(context, job.values.type(), job.values.count(), uninitialized, {.name = "sort values"});
    BufferGPU<std::uint32_t> places(context, table_size * (looks_back ? 2 : 1), uninitialized, {.name = "sort places"});
    const std::size_t most_passes = divide_up(8 * job.variant.key_size, digit_bits);
    BufferGPU<std::uint32_t> totals(context, looks_back ? most_passes * (digits + 1) : 0, {.name = "sort totals"});
    if (looks_back) {
        const Chunks chunks = Chunks::of(count, context.device(), tuning.sort, group * tuning.batch);
        count_digits(chunks.range(group), with_offset(job.keys), count, chunks.size, job.flip, job.begin_bit,
                     job.end_bit, totals, places, table_size);
    }

    std::pair<RawView, RawView> source{job.keys, job.values};
    std::pair<RawView, RawView> target{spare_keys, spare_values};
    std::size_t pass = 0;
    for (std::size_t shift = job.begin_bit; shift < job.end_bit; shift += digit_bits) {
        if (!looks_back) {
            count_digits(tiles.range(group), with_offset(source.first), count, job.flip, shift, job.end_bit, places);
            exclusive_scan(places, places);
        }
        distribute(tiles.range(group), with_offset(source.first), with_offset(source.second), with_offset(target.first),
                   with_offset(target.second), count, job.digit_rule(shift, digit_bits), pass++, totals, places);
        std::swap(source, target);
    }
    // After an odd number of passes, the sorted data is in the spare buffers.
    if (pass % 2 == 1) {
        job.keys.copy_from(spare_keys);
        job.values.copy_from(spare_values);
    }
}

} // namespace clbuf::detail
