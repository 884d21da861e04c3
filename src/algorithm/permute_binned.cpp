#include "algorithm/chunks.hpp"
#include "algorithm/move_job.hpp"

#include <clbuf/error.hpp>

namespace clbuf::detail {
namespace {

// As in permute_binned.cl.
constexpr std::size_t zones = 256;
constexpr std::size_t team = 32;

/// With more, a tile has too few indices in each.
constexpr std::size_t most_windows = zones / 2;

struct BinnedProgram {
    BinnedProgram(const Context& context, std::size_t word_size, std::size_t words)
        : BinnedProgram(build(context, word_size, words)) {}

    explicit BinnedProgram(const Module& module)
        : bin_tiles(module.kernel("bin_tiles")), visit_windows(module.kernel("visit_windows")),
          finish_tiles(module.kernel("finish_tiles")) {}

    static Module build(const Context& context, std::size_t word_size, std::size_t words) {
        Defines defines = move_defines(context, word_size, words);
        defines["BIN_TILE"] = std::to_string(tuning_for(context).windows.tile);
        return build_primitive(context, "permute_binned.cl", std::move(defines));
    }

    static const BinnedProgram& of(const RawView& words) {
        return cached_program<BinnedProgram>(words.context(), words.type().size, words.element_size());
    }

    Kernel bin_tiles;
    Kernel visit_windows;
    Kernel finish_tiles;
};

struct BinScratch {
    BinScratch(const MoveJob& job, std::size_t end_count, std::size_t chunk_count)
        : binned(job.input.context(), job.indices.count(), uninitialized, {.name = "binned indices"}),
          places(job.input.context(), job.scatters ? 0 : binned.count(), uninitialized, {.name = "binned places"}),
          staged(job.input.context(), job.input.type(), binned.count(), uninitialized,
                 {.element_size = job.input.element_size(), .name = "binned elements"}),
          ends(job.input.context(), end_count, uninitialized, {.name = "window ends"}),
          faults(job.input.context(), job.checks ? chunk_count : 0, uninitialized, {.name = "index faults"}) {}

    BufferGPU<std::uint32_t> binned;
    BufferGPU<std::uint32_t> places;
    Buffer staged;
    BufferGPU<std::uint16_t> ends;
    Faults faults;
};

} // namespace

void prepare_binned(const RawView& words) {
    const Windows& windows = tuning_for(words.context()).windows;
    if (words.size_bytes() >= windows.binned_from && element_bytes(words) <= windows.widest_element) {
        BinnedProgram::of(words);
    }
}

std::optional<Faults> move_binned(const MoveJob& job) {
    const Context context = job.input.context();
    const Tuning& tuning = tuning_for(context);
    const Windows& windows = tuning.windows;
    const std::size_t bytes = job.bytes_worth_ordering(windows);
    if (bytes < windows.binned_from || bytes / most_windows > windows.halves_from || job.limit <= zones) {
        return std::nullopt;
    }
    const std::size_t count = job.indices.count();
    const std::size_t window_count = std::min(divide_up(bytes, windows.size), most_windows);
    const Chunks chunks = Chunks::of(count, context.device(), tuning.check, windows.tile);
    const std::size_t tile_count = divide_up(count, windows.tile);
    std::optional<BinScratch> scratch;
    try {
        scratch.emplace(job, tile_count * window_count, chunks.count);
    } catch (const OutOfMemory&) {
        return std::nullopt;
    }
    auto& [binned, places, staged, ends, faults] = *scratch;
    const BinnedProgram& program = BinnedProgram::of(job.input);

    const auto scatters = std::uint32_t{job.scatters};
    program.bin_tiles(chunks.range(tuning.group), with_offset(job.input), with_offset(job.indices), count, job.limit,
                      scatters, chunks.size, (zones << 32U) / job.limit, window_count, binned, places, staged, ends,
                      std::uint32_t{job.checks}, faults);
    const Chunks visits = Chunks::of(tile_count, chunks.size / windows.tile, tuning.group / team);
    program.visit_windows(visits.range(tuning.group, window_count), with_offset(job.input), with_offset(job.output),
                          tile_count, job.limit, scatters, visits.size, binned, staged, ends, faults,
                          job.scatters ? faults.count() : 0);
    program.finish_tiles(Chunks{windows.tile, tile_count}.range(tuning.group), with_offset(job.input),
                         with_offset(job.indices), with_offset(job.output), count, job.limit, scatters, window_count,
                         places, staged, ends, faults, faults.count());
    return std::move(faults);
}

} // namespace clbuf::detail
