// A pass of the radix sort on a CPU: each core counts the digits in its chunk, then moves each key to its place.
//
// Between the first pass and the last, a key and its value lie together in a Record. That halves the places being
// written to, which is what limits the speed.
#include "sort_digit.cl"

typedef struct __attribute__((packed, aligned(4))) {
    KEY key;
#if HAS_VALUES
    VALUE value;
#endif
} Record;

/// Where a pass reads or writes.
typedef struct {
    global KEY* keys;
    global VALUE* values;
    global Record* records;
    bool in_records;
} Items;

/// Records have gaps between them. Without those, regular keys such as 0, 1, 2... have every digit written at the
/// same power-of-two distance from the next, in the same set of the cache.
INLINE ulong record_slot(ulong index) {
    return index + (index >> 7) + (index >> 14);
}

INLINE Record read_item(Items items, ulong index) {
    if (items.in_records) {
        return items.records[record_slot(index)];
    }
#if HAS_VALUES
    return (Record){items.keys[index], items.values[index]};
#else
    return (Record){items.keys[index]};
#endif
}

/// Writes a record, and prefetches the cache line that the next ones with its digit will need.
INLINE void write_item(Items items, ulong index, Record record) {
    if (items.in_records) {
        global Record* slot = items.records + record_slot(index);
        *slot = record;
        CLBUF_PREFETCH((global uchar*)slot + CACHE_LINE);
        return;
    }
    items.keys[index] = record.key;
    CLBUF_PREFETCH((global uchar*)(items.keys + index) + CACHE_LINE);
#if HAS_VALUES
    items.values[index] = record.value;
    CLBUF_PREFETCH((global uchar*)(items.values + index) + CACHE_LINE);
#endif
}

INLINE void count_chunk(Items source, Span chunk, DigitRule rule, global uint* counts) {
    ulong at = chunk.begin;
    // A chunk starts at a multiple of BATCH, so no gap falls within a batch.
    for (; at + BATCH <= chunk.end; at += BATCH) {
        global const Record* records = source.records + record_slot(at);
        uint digits[BATCH];
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            digits[i] = digit_of(source.in_records ? records[i].key : source.keys[at + i], rule);
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            ++counts[digits[i]];
        }
    }
    SHORT_LOOP for (; at < chunk.end; ++at) {
        ++counts[digit_of(source.in_records ? source.records[record_slot(at)].key : source.keys[at], rule)];
    }
}

/// Writes DIGITS counts for each chunk.
kernel FIXED_GROUP void count_digits(global KEY* keys, ulong keys_offset, global Record* source, ulong count,
                                     ulong chunk_size, DigitRule rule, uint is_first, global uint* counts) {
    const Span chunk = own_chunk(count, chunk_size);
    counts += get_group_id(0) * DIGITS;
    for (uint digit = 0; digit <= rule.mask; ++digit) {
        counts[digit] = 0;
    }
    if (is_first) {
        count_chunk((Items){keys + keys_offset, 0, 0, false}, chunk, rule, counts);
    } else {
        count_chunk((Items){0, 0, source, true}, chunk, rule, counts);
    }
}

/// Finds where this chunk's first key with each digit goes.
INLINE void find_places(global const uint* counts, uint mask, uint* places) {
    uint place = 0;
    for (uint digit = 0; digit <= mask; ++digit) {
        SHORT_LOOP for (uint chunk = 0; chunk < get_num_groups(0); ++chunk) {
            if (chunk == get_group_id(0)) {
                places[digit] = place;
            }
            place += counts[chunk * DIGITS + digit];
        }
    }
}

INLINE void distribute_chunk(Items source, Items target, Span chunk, DigitRule rule, uint* places) {
    for (ulong at = chunk.begin; at < chunk.end; ++at) {
        const Record record = read_item(source, at);
        write_item(target, places[digit_of(record.key, rule)]++, record);
    }
}

/// The first pass reads `keys` and `values`, and the last writes them. There are always at least two passes.
kernel FIXED_GROUP void distribute(global KEY* keys, ulong keys_offset, global VALUE* values, ulong values_offset,
                                   global Record* source, global Record* target, ulong count, ulong chunk_size,
                                   DigitRule rule, uint is_first, uint is_last, global const uint* counts) {
    const Span chunk = own_chunk(count, chunk_size);
    uint places[DIGITS];
    find_places(counts, rule.mask, places);
    const Items arrays = {keys + keys_offset, values + values_offset, 0, false};
    const Items source_records = {0, 0, source, true};
    const Items target_records = {0, 0, target, true};
    if (is_first) {
        distribute_chunk(arrays, target_records, chunk, rule, places);
    } else if (is_last) {
        distribute_chunk(source_records, arrays, chunk, rule, places);
    } else {
        distribute_chunk(source_records, target_records, chunk, rule, places);
    }
}
