// Gather and scatter of elements, each WORDS values of type WORD. Work is dealt out by words, so that neighbouring
// work-items move neighbouring words of a wide element.
#include "common.cl"

/// The word of an array of `count` elements that `indices` pairs with word `at`, or ULONG_MAX if there is none.
INLINE ulong indexed_word(global const uint* indices, ulong at, ulong count) {
    const ulong index = indices[at / WORDS];
    return index < count ? index * WORDS + at % WORDS : ULONG_MAX;
}

/// Moves `batch` words from `at` on, reading all before writing any so that the reads overlap.
INLINE void move_words(global const WORD* input, global const uint* indices, global WORD* output, ulong indexed_count,
                       ulong at, uint batch, bool scatters) {
    ulong indexed[BATCH];
    WORD words[BATCH];
    UNROLLED for (uint i = 0; i < batch; ++i) {
        indexed[i] = indexed_word(indices, at + i * GROUP, indexed_count);
    }
    UNROLLED for (uint i = 0; i < batch; ++i) {
        words[i] = scatters ? input[at + i * GROUP] : indexed[i] != ULONG_MAX ? input[indexed[i]] : 0;
    }
    UNROLLED for (uint i = 0; i < batch; ++i) {
        if (indexed[i] != ULONG_MAX) {
            output[scatters ? indexed[i] : at + i * GROUP] = words[i];
        }
    }
}

INLINE void move_chunk(global const WORD* input, global const uint* indices, global WORD* output, ulong indexed_count,
                       Span chunk, bool scatters) {
    const bool prefetches = WORDS_AHEAD > 0 && indexed_count * WORDS * sizeof(WORD) >= PREFETCH_FROM;
    ulong at = chunk.begin + item_id();
    for (; at + (BATCH - 1) * GROUP < chunk.end; at += BATCH * GROUP) {
        if (prefetches && at + WORDS_AHEAD + BATCH <= chunk.end) {
            UNROLLED for (uint i = 0; i < BATCH; ++i) {
                PREFETCH((scatters ? output : input) + (ulong)indices[(at + WORDS_AHEAD + i) / WORDS] * WORDS);
            }
        }
        move_words(input, indices, output, indexed_count, at, BATCH, scatters);
    }
    for (; at < chunk.end; at += GROUP) {
        move_words(input, indices, output, indexed_count, at, 1, scatters);
    }
}

/// Sets output[i] to input[indices[i]], or if it `scatters`, output[indices[i]] to input[i]. An index that is not below
/// `indexed_count` moves nothing. With `checks`, nothing at all moves if `largest_index` is such an index.
KERNEL permute(global const WORD* input, ulong input_offset, global const uint* indices, ulong indices_offset,
               global WORD* output, ulong output_offset, ulong indexed_count, ulong word_count, ulong chunk_size,
               uint scatters, uint checks, global const uint* largest_index) {
    if (checks && *largest_index >= indexed_count) {
        return;
    }
    const Span chunk = own_chunk(word_count, chunk_size);
    if (scatters) {
        move_chunk(input + input_offset, indices + indices_offset, output + output_offset, indexed_count, chunk, true);
    } else {
        move_chunk(input + input_offset, indices + indices_offset, output + output_offset, indexed_count, chunk, false);
    }
}

/// indices[i] = i.
KERNEL iota(global uint* indices, ulong count, ulong chunk_size) {
    const Span chunk = own_chunk(count, chunk_size);
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        indices[at] = at;
    }
}
