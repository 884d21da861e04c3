// Moves elements, each WORDS values of type WORD, by their indices. A GPU deals them out by words, so that neighbouring
// work-items move neighbouring words of a wide element.
#pragma once

#include "common.cl"

/// Sets output[i] to input[indices[i]], or if it `scatters`, output[indices[i]] to input[i]. Only indices from `lowest`
/// on and below `limit` move anything.
typedef struct {
    global const WORD* input;
    global const uint* indices;
    global WORD* output;
    uint lowest;
    ulong limit;
    bool scatters;
} Move;

// What is used once should not push the indexed array out of the cache.
#if HAS_PTX

INLINE uint read_index(global const uint* address) {
    uint index;
    asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(index) : "l"(address));
    return index;
}

INLINE WORD read_once(global const WORD* address) {
    if (sizeof(WORD) != 8) {
        return sizeof(WORD) == 4 ? read_index((global const uint*)address) : *address;
    }
    ulong word;
    asm volatile("ld.global.cs.u64 %0, [%1];" : "=l"(word) : "l"(address));
    return word;
}

INLINE void write_once(global WORD* address, WORD word) {
    if (sizeof(WORD) == 8) {
        asm volatile("st.global.cs.u64 [%0], %1;" ::"l"(address), "l"((ulong)word));
    } else if (sizeof(WORD) == 4) {
        asm volatile("st.global.cs.u32 [%0], %1;" ::"l"(address), "r"((uint)word));
    } else {
        *address = word;
    }
}

#else
#define read_index(address) (*(address))
#define read_once(address) (*(address))
#define write_once(address, word) (*(address) = (word))
#endif

#if GROUP > 1

INLINE bool is_wanted(Move move, uint index) {
    return index >= move.lowest && index < move.limit;
}

/// Moves `count` words, at most BATCH, that lie `step` apart from `at` on. It reads all before it writes any, so that
/// the reads overlap.
INLINE void move_batch(Move move, ulong at, uint step, uint count) {
    uint indices[BATCH];
    WORD words[BATCH];
    UNROLLED for (uint i = 0; i < BATCH; ++i) {
        indices[i] = i < count ? read_index(move.indices + (at + i * step) / WORDS) : 0;
    }
    UNROLLED for (uint i = 0; i < BATCH; ++i) {
        if (i < count && (move.scatters || is_wanted(move, indices[i]))) {
            const ulong own = at + i * step;
            words[i] =
                move.scatters ? read_once(move.input + own) : move.input[(ulong)indices[i] * WORDS + own % WORDS];
        }
    }
    UNROLLED for (uint i = 0; i < BATCH; ++i) {
        if (i < count && is_wanted(move, indices[i])) {
            const ulong own = at + i * step;
            if (move.scatters) {
                move.output[(ulong)indices[i] * WORDS + own % WORDS] = words[i];
            } else {
                write_once(move.output + own, words[i]);
            }
        }
    }
}

INLINE void move_every(Move move, ulong at, ulong end, uint step) {
    for (; at + (BATCH - 1) * step < end; at += BATCH * step) {
        move_batch(move, at, step, BATCH);
    }
    if (at < end) {
        move_batch(move, at, step, ((uint)(end - at) + step - 1) / step);
    }
}

#else

INLINE void move_element(Move move, ulong own) {
    const ulong index = move.indices[own];
    if (index < move.limit) {
        global const WORD* from = move.input + (move.scatters ? own : index) * WORDS;
        global WORD* to = move.output + (move.scatters ? index : own) * WORDS;
        for (ulong word = 0; word < WORDS; ++word) {
            to[word] = from[word];
        }
    }
}

/// Whether most of the first neighbours in a run of indices point to different parts of the array.
INLINE bool jumps_about(Move move, ulong at, ulong end) {
    const uint sample = 64;
    uint jumps = 0;
    for (uint i = 0; i < sample && at + sample < end; ++i) {
        jumps += abs_diff(move.indices[at + i], move.indices[at + i + 1]) > move.limit / 16;
    }
    return jumps >= sample * 2 / 3;
}

/// A CPU is given whole elements, and no windows. It overlaps the reads by itself, and its vector gathers are slower
/// than plain loads.
INLINE void move_every(Move move, ulong first_word, ulong end_word, uint step) {
    const ulong end = end_word / WORDS;
    ulong at = first_word / WORDS;
    if (WORDS == 1 && move.scatters && move.limit * sizeof(WORD) >= UNCACHED_FROM && jumps_about(move, at, end)) {
        // The cache would read a whole line for each word, only to write it back.
        SCALAR_LOOP for (; at < end; ++at) {
            if (move.indices[at] < move.limit) {
                STORE_PAST_CACHE(move.input[at], move.output + move.indices[at]);
            }
        }
    } else if (move.limit * WORDS * sizeof(WORD) >= PREFETCH_FROM) {
        SCALAR_LOOP for (; at + ELEMENTS_AHEAD < end; ++at) {
            const ulong ahead = (ulong)move.indices[at + ELEMENTS_AHEAD] * WORDS;
            move.scatters ? PREFETCH_TO_WRITE(move.output + ahead) : PREFETCH(move.input + ahead);
            move_element(move, at);
        }
    }
    SCALAR_LOOP for (; at < end; ++at) {
        move_element(move, at);
    }
}

#endif

/// A team of neighbouring work-items moves the words in `span`.
INLINE void move_words(Move move, Span span, uint team) {
    // Each direction gets code of its own.
    if (move.scatters) {
        move.scatters = true;
        move_every(move, span.begin + item_id() % team, span.end, team);
    } else {
        move.scatters = false;
        move_every(move, span.begin + item_id() % team, span.end, team);
    }
}

/// Whether any work-item of the group passes true. Every one calls this, at most once for each `memory`.
INLINE bool any_in_group(bool own, local uint* memory) {
    if (item_id() == 0) {
        *memory = 0;
    }
    sync_group();
    if (own) {
        atomic_or(memory, 1);
    }
    sync_group();
    return *memory != 0;
}

/// Whether an index in this work-item's share of `span` is not below `limit`.
INLINE bool sees_bad_index(global const uint* indices, Span span, ulong limit) {
    uint largest = 0;
    ulong at = span.begin + item_id();
#if GROUP > 1
    for (; at < span.end; at += 2 * BATCH * GROUP) {
        uint batch[2 * BATCH];
        UNROLLED for (uint i = 0; i < 2 * BATCH; ++i) {
            batch[i] = at + i * GROUP < span.end ? read_index(indices + at + i * GROUP) : 0;
        }
        UNROLLED for (uint i = 0; i < 2 * BATCH; ++i) {
            largest = max(largest, batch[i]);
        }
    }
#else
    for (; at < span.end; ++at) {
        largest = max(largest, indices[at]);
    }
#endif
    return largest >= limit;
}

/// Whether this work-item's share of an earlier kernel's reports tells of a bad index. Reading them on the device
/// spares it a wait for the host.
INLINE bool sees_fault(global const uchar* faults, uint fault_count) {
    uchar seen = 0;
    for (uint i = item_id(); i < fault_count; i += GROUP) {
        seen |= faults[i];
    }
    return seen != 0;
}
