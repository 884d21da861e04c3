// Prefix sums. reduce.cl adds up the chunks first, so no work-group waits for another. Floats are always
// added in the same order, and their rounding errors build up only within a tile, since a Total is carried between
// them.
#include "operators.cl"

#define TILE (GROUP * RUN)

#if GROUP == 1
#include "scan_serial.cl"
#else
#include "scan_tiled.cl"
#endif

#define REDUCED Total
#define COMBINE_REDUCED merge_totals
#include "group_reduce.cl"

/// Each group scans one span of the input, which covers `chunks_per_span` of the chunks in `totals`.
kernel FIXED_GROUP void scan(global const T* input, ulong input_offset, global T* output, ulong output_offset,
                             ulong count, ulong span_size, global const Total* totals, ulong chunks_per_span,
                             uint inclusive) {
    local Total shares[GROUP];
    local TileMemory memory;
    Total carried = empty_total();
    SHORT_LOOP for (ulong chunk = item_id(); chunk < get_group_id(0) * chunks_per_span; chunk += GROUP) {
        carried = merge_totals(carried, totals[chunk]);
    }
    carried = reduce_over_group(carried, shares);
    const Span span = own_chunk(count, span_size);
    for (ulong at = span.begin; at < span.end; at += TILE) {
        const T sum = scan_tile(input + input_offset + at, output + output_offset + at, min(span.end - at, (ulong)TILE),
                                value_of_total(carried), inclusive, &memory);
        carried = merge_totals(carried, total_of(sum, at));
    }
}
