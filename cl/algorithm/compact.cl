// Compaction of elements, each WORDS values of type WORD, by flags of type T. reduce_chunks counts the flags first.
#include "reduce.cl"

#if GROUP == 1

typedef uchar CompactMemory;

/// Copies the `kept` flagged elements of `chunk` to the start of `output`.
INLINE void compact_chunk(global const WORD* input, global const T* flags, Span chunk, global WORD* output, ulong kept,
                          local CompactMemory* memory) {
    // Copying every element, and overwriting the unwanted ones, is faster than a branch that cannot be predicted.
    for (ulong from = chunk.begin, to = 0; to < kept; ++from) {
        const bool keep = flags[from] != 0;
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

/// Copies the `kept` flagged elements of `chunk` to the start of `output`.
INLINE void compact_chunk(global const WORD* input, global const T* flags, Span chunk, global WORD* output, ulong kept,
                          local CompactMemory* memory) {
    local uint* places = memory->places + item_id();
    for (ulong tile = chunk.begin; tile < chunk.end; tile += GROUP * RUN) {
        const int left = min(chunk.end - tile, (ulong)GROUP * RUN) - item_id();
        global const T* own_flags = flags + tile + item_id();
        global const WORD* own_input = input + (tile + item_id()) * WORDS;
        // Asking for each element's first word now hides the wait for it behind the scan.
        T keep[RUN];
        WORD first_words[RUN];
        UNROLLED for (int i = 0; i < RUN; ++i) {
            keep[i] = i * GROUP < left ? own_flags[i * GROUP] : 0;
            first_words[i] = i * GROUP < left ? own_input[(ulong)i * GROUP * WORDS] : 0;
        }
        uint kept_bits = 0;
        UNROLLED for (int i = 0; i < RUN; ++i) {
            places[i * GROUP] = keep[i] != 0;
            kept_bits |= (uint)(keep[i] != 0) << i;
        }
        const uint tile_kept = scan_in_local_memory(memory->places, RUN, false, &memory->sums);
        UNROLLED for (int i = 0; i < RUN; ++i) {
            if (kept_bits >> i & 1) {
                global WORD* element = output + (ulong)places[i * GROUP] * WORDS;
                element[0] = first_words[i];
                for (ulong word = 1; word < WORDS; ++word) {
                    element[word] = own_input[(ulong)i * GROUP * WORDS + word];
                }
            }
        }
        output += (ulong)tile_kept * WORDS;
    }
}

#endif

/// `totals` holds the number of flags that are set in each chunk.
KERNEL compact_chunks(global const WORD* input, ulong input_offset, global const T* flags, ulong flags_offset,
                      ulong count, ulong chunk_size, global const ulong* totals, global WORD* output,
                      ulong output_offset) {
    local Total lanes[LANES];
    local CompactMemory memory;
    const ulong kept_before = fold_totals(totals, get_group_id(0), lanes);
    compact_chunk(input + input_offset, flags + flags_offset, own_chunk(count, chunk_size),
                  output + output_offset + kept_before * WORDS, totals[get_group_id(0)], &memory);
}
