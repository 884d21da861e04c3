// Reduction of each component: a Total for each chunk, then a Total of those.
#pragma once

#include "fold.cl"

/// Writes `width` Totals for each chunk.
KERNEL reduce_chunks(global const T* values, ulong values_offset, ulong value_count, ulong width, ulong chunk_size,
                     global ulong* totals) {
    local Total lanes[LANES];
    const LaneLayout layout = lay_out_lanes(width);
    fold_rows((FoldInput){values + values_offset, false}, own_chunk(value_count, chunk_size), layout, lanes);
    for (uint column = item_id(); column < layout.columns; column += GROUP) {
        ((global Total*)totals)[get_group_id(0) * width + layout.first_column + column] = lanes[column];
    }
}

INLINE void fold_to_result(FoldInput input, ulong count, ulong width, global T* result, local Total* lanes) {
    const LaneLayout layout = lay_out_lanes(width);
    fold_rows(input, (Span){0, count}, layout, lanes);
    for (uint column = item_id(); column < layout.columns; column += GROUP) {
        store_total(result, layout.first_column + column, width, lanes[column]);
    }
}

/// Finishes what reduce_chunks began.
KERNEL reduce_totals(global const ulong* totals, ulong total_count, ulong width, global T* result,
                     ulong result_offset) {
    local Total lanes[LANES];
    fold_to_result((FoldInput){totals, true}, total_count, width, result + result_offset, lanes);
}

/// The whole job, for an input of one chunk.
KERNEL reduce_values(global const T* values, ulong values_offset, ulong value_count, ulong width, global T* result,
                     ulong result_offset) {
    local Total lanes[LANES];
    fold_to_result((FoldInput){values + values_offset, false}, value_count, width, result + result_offset, lanes);
}
