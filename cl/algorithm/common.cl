// What every primitive shares. The host defines GROUP, the work-group's size, from its tuning table. A CPU gets groups
// of one work-item, which walks through its chunk of the input alone.
#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

/// A half-open range of indices.
typedef struct {
    ulong begin, end;
} Span;

/// This group's part of `count` items that are dealt out in chunks.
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

#if defined(__NV_CL_C_VERSION)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

// Marks a loop over the input. Unrolling it lets a GPU overlap the reads; a CPU does that by itself.
#if GROUP > 1
#define STREAMING _Pragma("unroll 4")
#else
#define STREAMING
#endif

#define CACHE_LINE 64

// Hints for compilers that make CPU code. OpenCL's own prefetch() does nothing on PoCL.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(8)")
// Marks a loop of few turns, for which longer code would only take longer to compile.
#define SHORT_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#define STORE_PAST_CACHE(value, address) __builtin_nontemporal_store(value, address)
#else
#define PREFETCH(address) (void)(address)
#define PREFETCH_TO_WRITE(address) (void)(address)
#define SCALAR_LOOP
#define SHORT_LOOP
#define STORE_PAST_CACHE(value, address) (*(address) = (value))
#endif
