// One fault for each value of FAULT, on the line that names it. With none, the kernel is right.
// clang-format off
#include "faults.h"

typedef struct {
    char flag;
    float3 direction;
} Padded;

kernel void blend(global const float* table, global const uint* picks, global float* out, global float* sums,
                  local float* tile) {
    const int i = get_global_id(0);
    const int lane = get_local_id(0);
    const int last = get_local_size(0) - 1;
    float value = table[picks[i + (FAULT == 1)]]; // 1
    value += fmax(6, table[i - (FAULT == 2)]); // 2
    value += fmin(3, table[i + (FAULT == 3)]); // 3
    float bias;
#if FAULT != 4
    bias = 0;
#endif
    value += bias;                                       // 4
    store(out, FAULT == 5 && i == 3 ? 1 << 28 : i, value);
    if (FAULT == 6 && i == 0) ((global float*)table)[7] = -1; // 6
    tile[lane + (FAULT == 7)] = value; // 7
    if (lane >= (FAULT == 8 ? 99 : FAULT == 9)) barrier(CLK_LOCAL_MEM_FENCE); // 9
    if (lane == 0) sums[FAULT == 10 ? 0 : get_group_id(0)] = tile[last]; // 8 and 10
}

// All of this is right, but Oclgrind's own check for uninitialized values objects to it.
kernel void innocent(global Padded* out, global const float* nothing, global int* total) {
    Padded padded = {1, normalize((float3)(1, 2, 3) + get_global_id(0))};
    float cosine;
    padded.direction.x = sincos(1.0f, &cosine) + (nothing ? *nothing : cosine);
    out[get_global_id(0)] = padded;
    atomic_inc(total);
}

kernel void paint(write_only image2d_t canvas, global const float* nothing) {
    write_imagef(canvas, (int2)(0, 9), *nothing); // both
}
