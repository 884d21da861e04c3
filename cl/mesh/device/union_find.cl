// Sets of triangles or points, by a union-find that all work-items share. A member's word holds an earlier member of
// its set and, in the lowest bit, whether the two face opposite ways. That of a set's first member stays NONE.
#ifndef CLBUF_MESH_UNION_FIND_CL
#define CLBUF_MESH_UNION_FIND_CL

#include "parallel.cl"

/// The root of a member, in the same form as a word. It halves the path as it goes: any ancestor is a valid parent.
INLINE uint find_root(global uint* parents, uint member) {
    uint turned = 0;
    for (;;) {
        const uint parent = CLBUF_LOAD_SHARED(parents + member);
        if (parent == NONE) {
            return member << 1 | turned;
        }
        const uint grandparent = CLBUF_LOAD_SHARED(parents + (parent >> 1));
        if (grandparent == NONE) {
            return parent ^ turned;
        }
        const uint shortcut = grandparent ^ (parent & 1);
        CLBUF_STORE_SHARED(parents + member, shortcut);
        turned ^= shortcut & 1;
        member = shortcut >> 1;
    }
}

INLINE void unite(global uint* parents, uint first, uint second, uint turned) {
    for (;;) {
        const uint a = find_root(parents, first);
        const uint b = find_root(parents, second);
        const uint word = (min(a, b) & ~1u) | ((a ^ b ^ turned) & 1);
        if (a >> 1 == b >> 1 || atomic_cmpxchg(parents + (max(a, b) >> 1), NONE, word) == NONE) {
            return;
        }
    }
}

#endif
