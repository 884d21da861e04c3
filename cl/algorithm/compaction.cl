// Copies some of the elements, each WORDS values of type WORD, in their order. The including file says which, with
// `bool is_kept(global const FLAG* flags, ulong index)`. One kernel counts them in each chunk, and the next copies
// them.
#pragma once

#include "common.cl"

#define REDUCED ulong
#define COMBINE_REDUCED(a, b) ((a) + (b))
#include "group_reduce.cl"

#if GROUP == 1

typedef uchar CompactMemory;

/// Copies the `kept` wanted elements of `chunk` to the start of `output`.
INLINE void copy_chunk(global const WORD* input, global const FLAG* flags, Span chunk, global WORD* output, ulong kept,
                       local CompactMemory* memory) {
    // Copying every element, and overwriting the unwanted ones, is faster than a branch that cannot be predicted.
    for (ulong from = chunk.begin, to = 0; to < kept; ++from) {
        const bool keep = is_kept(flags, from);
        for (ulong word = 0; word < WORDS; ++word) {
            output[to * WORDS + word] = input[from * WORDS + word];
        }
        to += keep;
    }
}

#else

#define SUMMED uint
#include "group_sum.cl"

typedef struct {
    uint places[GROUP * RUN];
    GroupSumMemory sums;
} CompactMemory;

/// Copies the `kept` wanted elements of `chunk` to the start of `output`, a tile of GROUP * RUN at a time.
INLINE void copy_chunk(global const WORD* input, global const FLAG* flags, Span chunk, global WORD* output, ulong kept,
                       local CompactMemory* memory) {
    local uint* places = memory->places + item_id();
    for (ulong tile = chunk.begin; tile < chunk.end; tile += GROUP * RUN) {
        const uint last = min(chunk.end - tile, (ulong)GROUP * RUN) - 1;
        // Asking for each element's first word now hides the wait for it behind the scan.
        WORD first_words[RUN];
        uint kept_bits = 0;
        UNROLLED for (uint i = 0; i < RUN; ++i) {
            const uint own = i * GROUP + item_id();
            kept_bits |= (uint)(is_kept(flags, tile + min(own, last)) & (own <= last)) << i;
            first_words[i] = input[(tile + min(own, last)) * WORDS];
        }
        UNROLLED for (uint i = 0; i < RUN; ++i) {
            places[i * GROUP] = kept_bits >> i & 1;
        }
        const uint tile_kept = scan_in_local_memory(memory->places, RUN, false, &memory->sums);
        UNROLLED for (uint i = 0; i < RUN; ++i) {
            if (kept_bits >> i & 1) {
                global WORD* element = output + (ulong)places[i * GROUP] * WORDS;
                element[0] = first_words[i];
                for (ulong word = 1; word < WORDS; ++word) {
                    element[word] = input[(tile + i * GROUP + item_id()) * WORDS + word];
                }
            }
        }
        output += (ulong)tile_kept * WORDS;
    }
}

#endif

kernel FIXED_GROUP void count_kept(global const FLAG* flags, ulong flags_offset, ulong count, ulong chunk_size,
                                   global ulong* counts) {
    local ulong sums[GROUP];
    const Span chunk = own_chunk(count, chunk_size);
    ulong kept = 0;
    STREAMING for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        kept += is_kept(flags + flags_offset, at);
    }
    kept = reduce_over_group(kept, sums);
    if (item_id() == 0) {
        counts[get_group_id(0)] = kept;
    }
}

kernel FIXED_GROUP void copy_kept(global const WORD* input, ulong input_offset, global const FLAG* flags,
                                  ulong flags_offset, ulong count, ulong chunk_size, global const ulong* counts,
                                  global WORD* output, ulong output_offset) {
    local ulong sums[GROUP];
    local CompactMemory memory;
    ulong kept_before = 0;
    SHORT_LOOP for (uint chunk = item_id(); chunk < get_group_id(0); chunk += GROUP) {
        kept_before += counts[chunk];
    }
    kept_before = reduce_over_group(kept_before, sums);
    copy_chunk(input + input_offset, flags + flags_offset, own_chunk(count, chunk_size),
               output + output_offset + kept_before * WORDS, counts[get_group_id(0)], &memory);
}
