// Prefix sums. reduce_chunks adds up the chunks first, so no work-group waits for another, and floats are always added
// in the same order. Rounding errors build up only within a tile: what is carried between tiles is a Total.
#include "reduce.cl"

#define TILE (GROUP * RUN)

#if GROUP == 1

typedef JOIN(T, 16) Vector;
typedef uchar TileMemory;

INLINE Vector shifted_by_one(Vector v) {
    return (Vector)((T)0, v.s012, v.s3456, v.s789abcde);
}

INLINE Vector scan_vector(Vector v) {
    const Vector zero = 0;
    v += shifted_by_one(v);
    v += (Vector)(zero.s01, v.s01, v.s2345, v.s6789abcd);
    v += (Vector)(zero.s0123, v.s0123, v.s456789ab);
    return v + (Vector)(zero.lo, v.lo);
}

/// Scans up to TILE values on top of `base`, and returns their sum.
INLINE T scan_tile(global const T* input, global T* output, uint count, T base, bool inclusive, bool past_cache,
                   local TileMemory* memory) {
    past_cache &= (size_t)output % sizeof(Vector) == 0;
    Vector carried = 0;
    uint at = 0;
    for (; at + 16 <= count; at += 16) {
        const Vector sums = scan_vector(vload16(0, input + at));
        const Vector result = base + (carried + (inclusive ? sums : shifted_by_one(sums)));
        if (past_cache) {
            STORE_PAST_CACHE(result, (global Vector*)(output + at));
        } else {
            vstore16(result, 0, output + at);
        }
        carried += sums.sf;
    }
    T sum = carried.s0;
    for (; at < count; ++at) {
        const T next = sum + input[at];
        output[at] = base + (inclusive ? next : sum);
        sum = next;
    }
    return sum;
}

#else

#define SUMMED T
#include "group_sum.cl"

typedef struct {
    T tile[TILE];
    GroupSumMemory sums;
} TileMemory;

/// Scans up to TILE values on top of `base`, and returns their sum.
INLINE T scan_tile(global const T* input, global T* output, uint count, T base, bool inclusive, bool past_cache,
                   local TileMemory* memory) {
    const int left = count - item_id();
    local T* staged = memory->tile + item_id();
    input += item_id();
    output += item_id();
    T values[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) {
        values[i] = i * GROUP < left ? input[i * GROUP] : 0;
    }
    UNROLLED for (int i = 0; i < RUN; ++i) {
        staged[i * GROUP] = values[i];
    }
    const T sum = scan_in_local_memory(memory->tile, RUN, inclusive, &memory->sums);
    UNROLLED for (int i = 0; i < RUN; ++i) {
        if (i * GROUP < left) {
            output[i * GROUP] = base + staged[i * GROUP];
        }
    }
    return sum;
}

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
