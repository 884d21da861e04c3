#include "clbuf/append.cl"

typedef struct {
    int whole;
    float part;
} Pair;

kernel void kinds(global float* out, global const float* base, ulong offset, global const int* optional, uchar small,
                  float4 lanes, Pair pair, local float* scratch) {
    scratch[0] = base[offset];
    const size_t i = get_global_id(0);
    out[i] = scratch[0] + (optional ? 1 : 0) + small + lanes.w + pair.whole + pair.part;
}

kernel void keep_odd(APPEND_BUFFER(uint, odd)) {
    const uint i = get_global_id(0);
    if (i % 2 == 1) {
        const uint slot = APPEND_SLOT(odd);
        if (slot != APPEND_FULL) {
            odd[slot] = i;
        }
    }
}
