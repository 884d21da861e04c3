// What every primitive shares. The input is split into chunks, one for each work-group. The host defines GROUP, the
// size of a group, and BATCH, the number of reads that a work-item starts together. A CPU gets groups of one work-item,
// which walks through its chunk alone. A GPU's group takes a tile at a time, with RUN values for each work-item.
//
// An array and the `_offset` after it are a view that may start anywhere in its buffer: see with_offset().
#pragma once

#include "clbuf/compiler.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// The word `kernel` stays out of this macro: where clbuf can read it, it learns the sizes of structs in the same build.
#define FIXED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define INLINE CLBUF_INLINE
#define UNROLLED _Pragma("unroll")
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

/// A half-open range of indices.
typedef struct {
    ulong begin, end;
} Span;

/// This group's part of `count` items that are split into chunks.
INLINE Span own_chunk(ulong count, ulong chunk_size) {
    const ulong begin = get_group_id(0) * chunk_size;
    const Span chunk = {begin, min(begin + chunk_size, count)};
    return chunk;
}

/// This work-item's place in its group.
INLINE uint item_id(void) {
    return GROUP == 1 ? 0 : (uint)get_local_id(0);
}

/// A barrier for local memory.
INLINE void sync_group(void) {
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// Marks a loop over the input, whose reads overlap if it is unrolled. Other compilers warn when they cannot do that.
#if CLBUF_HAS_PTX
#define STREAMING _Pragma("unroll 4")
#else
#define STREAMING
#endif

#define CACHE_LINE 64

// Hints for compilers that make CPU code.
#if CLBUF_NATIVE_CPU
// Marks a loop that runs faster unrolled than vectorised.
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(8)")
// Marks a loop of few turns, for which longer code would only take longer to compile.
#define SHORT_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
// Marks a loop to vectorise but not to unroll as well.
#define VECTOR_LOOP _Pragma("clang loop interleave(disable) unroll(disable)")
#else
#define SCALAR_LOOP
#define SHORT_LOOP
#define VECTOR_LOOP
#endif
