// Prefix sums. reduce_chunks adds up the chunks first, so no work-group waits for another, and floats are always added
// in the same order. Rounding errors build up only within a tile: what is carried between tiles is a Total.
#include "reduce.cl"

#define TILE (GROUP * RUN)

#if GROUP == 1
#include "scan_serial.cl"
#else
#include "scan_tiled.cl"
#endif
#if LOOK_BACK
#include "scan_look_back.cl"
#endif

/// Each group scans a span that is `chunks_per_span` of the chunks in `totals`.
KERNEL scan_spans(global const T* input, ulong input_offset, global T* output, ulong output_offset, ulong count,
                  ulong span_size, global const ulong* totals, ulong chunks_per_span, uint inclusive, uint past_cache) {
    local Total lanes[LANES];
    local TileMemory memory;
    Total carried = fold_totals(totals, get_group_id(0) * chunks_per_span, lanes);
    const Span span = own_chunk(count, span_size);
    for (ulong at = span.begin; at < span.end; at += TILE) {
        const T sum = scan_tile(input + input_offset + at, output + output_offset + at, min(span.end - at, (ulong)TILE),
                                value_of_total(carried), inclusive, past_cache, &memory);
        carried = merge_totals(carried, total_of(sum, at));
    }
}
