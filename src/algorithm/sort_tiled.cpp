#include "algorithm/chunks.hpp"
#include "algorithm/sort_passes.hpp"

#include <clbuf/algorithm/scan.hpp>

#include <utility>

namespace clbuf::detail {
namespace {

/// A look-back state has 30 bits for a place, which the last tile's padding may exceed by less than a tile.
constexpr std::size_t look_back_limit = (std::size_t{1} << 30) - (std::size_t{1} << 16);

/// How many keys each work-item can take, so that TileMemory fits in local memory with a little to spare.
std::size_t fitting_run(const Context& context, const SortVariant& variant) {
    const Tuning& tuning = tuning_for(context);
    const std::size_t tables = (tuning.sort_group / 32 * 2 + 4) << tuning.digit_bits;
    const std::size_t room = context.device().local_memory - tables - 256;
    return std::min(tuning.sort_run, room / (tuning.sort_group * (variant.key_size + variant.value_size)));
}

} // namespace

void sort_in_tiles(const SortJob& job) {
    const Context context = job.keys.context();
    const Tuning& tuning = tuning_for(context);
    const std::size_t count = job.keys.count();
    const bool looks_back = tuning.looks_back && count < look_back_limit;
    const std::size_t group = tuning.sort_group;
    const std::size_t run = fitting_run(context, job.variant);
    Defines defines = job.variant.defines(tuning.digit_bits);
    defines.insert(
        {{"GROUP", std::to_string(group)}, {"RUN", std::to_string(run)}, {"LOOK_BACK", looks_back ? "1" : "0"}});
    const Kernel& count_digits = cached_kernel(context, "sort_tiled.cl", defines, "count_digits");
    const Kernel& distribute = cached_kernel(context, "sort_tiled.cl", defines, "distribute");

    const Chunks tiles = Chunks::of(count, group * run, 1);
    const std::size_t digits = std::size_t{1} << tuning.digit_bits;
    const std::size_t table_size = tiles.count * digits;

    // The kernel `distribute` describes what `places` and `totals` hold.
    Buffer spare_keys(context, job.keys.type(), count, uninitialized, {.name = "sort keys"});
    Buffer spare_values(context, job.values.type(), job.values.count(), uninitialized, {.name = "sort values"});
    BufferGPU<std::uint32_t> places(context, table_size * (looks_back ? 2 : 1), uninitialized, {.name = "sort places"});
    const std::size_t most_passes = divide_up(8 * job.variant.key_size, tuning.digit_bits);
    BufferGPU<std::uint32_t> totals(context, looks_back ? most_passes * (digits + 1) : 0, {.name = "sort totals"});
    if (looks_back) {
        const Chunks chunks = Chunks::of(count, context.device(), tuning.sort, group * tuning.batch);
        count_digits(chunks.range(group), with_offset(job.keys), count, chunks.size, job.flip, job.begin_bit,
                     job.end_bit, totals, places, table_size);
    }

    std::pair<RawView, RawView> source{job.keys, job.values};
    std::pair<RawView, RawView> target{spare_keys, spare_values};
    std::size_t pass = 0;
    for (std::size_t shift = job.begin_bit; shift < job.end_bit; shift += tuning.digit_bits) {
        if (!looks_back) {
            count_digits(tiles.range(group), with_offset(source.first), count, job.flip, shift, job.end_bit, places);
            exclusive_scan(places, places);
        }
        distribute(tiles.range(group), with_offset(source.first), with_offset(source.second), with_offset(target.first),
                   with_offset(target.second), count, job.digit_rule(shift, tuning.digit_bits), pass++, totals, places);
        std::swap(source, target);
    }
    // After an odd number of passes, the sorted data is in the spare buffers.
    if (pass % 2 == 1) {
        job.keys.copy_from(spare_keys);
        job.values.copy_from(spare_values);
    }
}

} // namespace clbuf::detail
