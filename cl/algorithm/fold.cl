// A work-group merges rows of values into one Total for each column, always in the same order.
//
// The group has LANES running totals, called lanes, and reads as many whole rows at a time as there are lanes for. So
// reads are contiguous whatever the width, and each lane sees only one column. A GPU's work-item keeps one lane. A
// CPU's keeps them all, in a loop that the compiler vectorises.
#pragma once

#include "operators.cl"

#define LANES_PER_ITEM (LANES / GROUP)

/// How a group's lanes lie over rows. Rows wider than LANES are shared out along the range's second dimension.
typedef struct {
    ulong first_column;
    ulong step;   ///< Values from one read of a lane to its next.
    uint columns; ///< The columns that this group folds.
    uint used;    ///< The lanes that have work.
} LaneLayout;

INLINE LaneLayout lay_out_lanes(ulong width) {
    if (width <= LANES) {
        const uint used = LANES - LANES % (uint)width;
        return (LaneLayout){0, used, (uint)width, used};
    }
    const ulong first_column = get_group_id(1) * LANES;
    const uint columns = min(width - first_column, (ulong)LANES);
    return (LaneLayout){first_column, width, columns, columns};
}

/// What a fold reads: values, or the Totals that an earlier one made.
typedef struct {
    global const T* values;
    global const Total* totals;
    bool are_totals;
} FoldInput;

INLINE Total read_total(FoldInput input, ulong index) {
    return input.are_totals ? input.totals[index] : total_of(input.values[index], index);
}

// A work-item's running totals. A compiler vectorises the loop over them only if each field has an array of its own.
#ifdef SECOND_FIELD

typedef struct {
    T firsts[LANES_PER_ITEM];
    SECOND_TYPE seconds[LANES_PER_ITEM];
} RunningTotals;

INLINE Total running_total(const RunningTotals* running, uint lane) {
    return (Total){running->firsts[lane], running->seconds[lane]};
}

INLINE void set_running_total(RunningTotals* running, uint lane, Total total) {
    running->firsts[lane] = total.FIRST_FIELD;
    running->seconds[lane] = total.SECOND_FIELD;
}

#else

typedef struct {
    Total totals[LANES_PER_ITEM];
} RunningTotals;

INLINE Total running_total(const RunningTotals* running, uint lane) {
    return running->totals[lane];
}

INLINE void set_running_total(RunningTotals* running, uint lane, Total total) {
    running->totals[lane] = total;
}

#endif

/// Asks for the values that a CPU will reach a few batches later.
INLINE void prefetch_values(global const T* values) {
    global const uchar* ahead = (global const uchar*)values + READ_AHEAD;
    for (uint byte = 0; READ_AHEAD > 0 && byte < BATCH * LANES * sizeof(T); byte += CACHE_LINE) {
        CLBUF_PREFETCH(ahead + byte);
    }
}

/// Merges the lanes that saw the same column.
INLINE void merge_lanes(LaneLayout layout, local Total* lanes) {
    for (uint distance = layout.columns << (31 - clz((uint)LANES)); distance >= layout.columns; distance /= 2) {
        if (distance < layout.used) {
            const uint pairs = min(distance, layout.used - distance);
            SHORT_LOOP for (uint lane = item_id(); lane < pairs; lane += GROUP) {
                lanes[lane] = merge_totals(lanes[lane], lanes[lane + distance]);
            }
        }
        sync_group();
    }
}

/// Folds the whole rows in `span`. Every work-item may then read column c's Total from lanes[c].
INLINE void fold_rows(FoldInput input, Span span, LaneLayout layout, local Total* lanes) {
    RunningTotals running;
    const uint own = item_id() < layout.used ? min(layout.used, (uint)LANES_PER_ITEM) : 0;
    VECTOR_LOOP for (uint k = 0; k < LANES_PER_ITEM; ++k) {
        set_running_total(&running, k, empty_total());
    }
    ulong at = span.begin + layout.first_column + item_id();
    // Totals are few, so the plain loop further down reads all of them.
    for (; !input.are_totals && at + (BATCH - 1) * layout.step + own <= span.end; at += BATCH * layout.step) {
        prefetch_values(input.values + at);
        VECTOR_LOOP for (uint k = 0; k < own; ++k) {
            Total batch[BATCH];
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                const ulong index = at + i * layout.step + k;
                batch[i] = total_of(input.values[index], index);
            }
            Total total = running_total(&running, k);
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                total = merge_totals(total, batch[i]);
            }
            set_running_total(&running, k, total);
        }
    }
    STREAMING for (; at < span.end; at += layout.step) {
        const uint left = min((ulong)own, span.end - at);
        SHORT_LOOP for (uint k = 0; k < left; ++k) {
            set_running_total(&running, k, merge_totals(running_total(&running, k), read_total(input, at + k)));
        }
    }
    VECTOR_LOOP for (uint k = 0; k < LANES_PER_ITEM; ++k) {
        lanes[item_id() + k] = running_total(&running, k);
    }
    sync_group();
    merge_lanes(layout, lanes);
}
