// Reduces each column of rows of values. One launch makes a Total for each chunk, and a second combines those.
// An input of one chunk needs only one launch. A single kernel does all three jobs, since it is quicker to compile.
#include "fold.cl"

/// What one launch does. The host has the same struct.
typedef struct {
    ulong count; ///< How many values, or Totals, there are to read.
    ulong width; ///< How many of them make a row.
    ulong chunk_size;
    uint reads_totals;  ///< Whether to read `totals` instead of `values`.
    uint writes_totals; ///< Whether to write a row of `totals` for each chunk instead of the `result`.
} ReduceStep;

kernel FIXED_GROUP void reduce_chunks(ReduceStep job, global const T* values, ulong values_offset, global Total* totals,
                                      global T* result, ulong result_offset) {
    local Total lanes[LANES];
    const LaneLayout layout = lay_out_lanes(job.width);
    const FoldInput input = {values + values_offset, totals, job.reads_totals};
    fold_rows(input, own_chunk(job.count, job.chunk_size), layout, lanes);
    SHORT_LOOP for (uint lane = item_id(); lane < layout.columns; lane += GROUP) {
        const ulong column = layout.first_column + lane;
        if (job.writes_totals) {
            totals[get_group_id(0) * job.width + column] = lanes[lane];
        } else {
            store_total(result + result_offset, column, job.width, lanes[lane]);
        }
    }
}
