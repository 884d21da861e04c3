// Counts values of type T in equal bins. Signed integers come as unsigned ones: only differences matter.
#include "common.cl"

/// The range that is counted, and how many bins there are for each unit of it. The host has the same struct.
typedef struct {
#if FLOATING
    T lowest, highest, scale;
#else
    ulong lowest, highest;
    ulong whole, fraction_high, fraction_low; ///< The scale has 128 bits of fraction, which makes every bin exact.
#endif
} Binning;

/// A value's bin, or `bin_count` for one that is out of range.
INLINE uint bin_of(T value, Binning binning, uint bin_count) {
#if FLOATING
    const bool inside = (value >= binning.lowest) & (value <= binning.highest);
    const T position = inside ? (value - binning.lowest) * binning.scale : 0;
    const uint bin = min((uint)position, bin_count - 1);
#else
    const ulong distance = (T)(value - (T)binning.lowest);
    const bool inside = (T)distance <= (T)(binning.highest - binning.lowest);
    uint bin = (uint)distance * (uint)binning.whole;
    if (sizeof(T) <= 4) {
        const ulong fraction = binning.fraction_high + (binning.fraction_low != 0);
        bin += (distance * (fraction >> 32) + (distance * (uint)fraction >> 32)) >> 32;
    } else {
        const ulong middle = distance * binning.fraction_high;
        bin += mul_hi(distance, binning.fraction_high) + (middle + mul_hi(distance, binning.fraction_low) < middle);
    }
#endif
    return inside ? bin : bin_count;
}

/// Counts a chunk in `tally` if there is one, else straight into `counts`.
INLINE void count_chunk(global const T* values, Span chunk, Binning binning, uint bin_count, bool has_tally,
                        local uint* tally, global uint* counts) {
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += BATCH * GROUP) {
        uint bins[BATCH];
        if (at + (BATCH - 1) * GROUP < chunk.end) {
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                bins[i] = bin_of(values[at + i * GROUP], binning, bin_count);
            }
        } else {
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                bins[i] = at + i * GROUP < chunk.end ? bin_of(values[at + i * GROUP], binning, bin_count) : bin_count;
            }
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            if (has_tally && GROUP == 1) {
                ++tally[bins[i]];
            } else if (has_tally) {
                atomic_inc(tally + bins[i]);
            } else if (bins[i] < bin_count) {
                atomic_inc(counts + bins[i]);
            }
        }
    }
}

/// With `has_tally`, each group first counts in local memory, where `tally` has room for bins + 1 counts.
/// `counts` must start at zero, unless there is only one group and it has a tally.
kernel FIXED_GROUP void histogram(global const T* values, ulong values_offset, ulong count, ulong chunk_size,
                                  Binning binning, global uint* counts, ulong counts_offset, uint bins, uint has_tally,
                                  local uint* tally) {
    const Span chunk = own_chunk(count, chunk_size);
    values += values_offset;
    counts += counts_offset;
    const uint tallied = has_tally ? bins : 0;
    for (uint bin = item_id(); bin <= tallied; bin += GROUP) {
        tally[bin] = 0;
    }
    sync_group();
    if (has_tally) {
        count_chunk(values, chunk, binning, bins, true, tally, counts);
    } else {
        count_chunk(values, chunk, binning, bins, false, tally, counts);
    }
    sync_group();
    for (uint bin = item_id(); bin < tallied; bin += GROUP) {
        if (get_num_groups(0) == 1) {
            counts[bin] = tally[bin];
        } else if (tally[bin] != 0) {
            atomic_add(counts + bin, tally[bin]);
        }
    }
}
