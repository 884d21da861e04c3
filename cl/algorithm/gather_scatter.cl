// Moves elements, each WORDS values of type WORD, by their indices. A gather sets output[i] to input[indices[i]].
// With SCATTERS, it is output[indices[i]] that is set to input[i]. An index that is not below `limit` moves nothing.
#include "common.cl"

typedef struct {
    global const WORD* input;
    global const uint* indices;
    global WORD* output;
    ulong limit;
} Move;

#if GROUP == 1

#define PREFETCH_DISTANCE 96   // How many indices ahead to prefetch the element that one names.
#define CACHED_BYTES (4 << 20) // A smaller array stays in the cache, where prefetching only costs time.

INLINE void move_element(Move move, ulong own) {
    const ulong index = move.indices[own];
    if (index < move.limit) {
        global const WORD* from = move.input + (SCATTERS ? own : index) * WORDS;
        global WORD* to = move.output + (SCATTERS ? index : own) * WORDS;
        for (ulong word = 0; word < WORDS; ++word) {
            to[word] = from[word];
        }
    }
}

/// A CPU's chunk consists of whole elements. Plain loads are faster here than its vector gathers.
INLINE void move_chunk(Move move, Span words) {
    const ulong end = words.end / WORDS;
    ulong own = words.begin / WORDS;
    if (move.limit * WORDS * sizeof(WORD) > CACHED_BYTES) {
        SCALAR_LOOP for (; own + PREFETCH_DISTANCE < end; ++own) {
            CLBUF_PREFETCH((SCATTERS ? move.output : move.input) +
                           (ulong)move.indices[own + PREFETCH_DISTANCE] * WORDS);
            move_element(move, own);
        }
    }
    SCALAR_LOOP for (; own < end; ++own) {
        move_element(move, own);
    }
}

#else

/// On a GPU, neighbouring work-items move neighbouring words, even of one element. Each reads a batch of words before
/// it writes any, so that the reads overlap.
INLINE void move_chunk(Move move, Span words) {
    for (ulong first = words.begin + item_id(); first < words.end; first += BATCH * GROUP) {
        const uint left = min(words.end - first, (ulong)BATCH * GROUP);
        uint indices[BATCH];
        WORD batch[BATCH];
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            indices[i] = i * GROUP < left ? move.indices[(first + i * GROUP) / WORDS] : 0;
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            const ulong own = first + i * GROUP;
            const bool is_readable = SCATTERS ? true : indices[i] < move.limit;
            if (i * GROUP < left && is_readable) {
                batch[i] = move.input[SCATTERS ? own : (ulong)indices[i] * WORDS + own % WORDS];
            }
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            const ulong own = first + i * GROUP;
            if (i * GROUP < left && indices[i] < move.limit) {
                move.output[SCATTERS ? (ulong)indices[i] * WORDS + own % WORDS : own] = batch[i];
            }
        }
    }
}

#endif

kernel FIXED_GROUP void move_elements(global const WORD* input, ulong input_offset, global const uint* indices,
                                      ulong indices_offset, global WORD* output, ulong output_offset, ulong word_count,
                                      ulong chunk_size, ulong limit) {
    const Move move = {input + input_offset, indices + indices_offset, output + output_offset, limit};
    move_chunk(move, own_chunk(word_count, chunk_size));
}
