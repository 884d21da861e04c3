typedef struct {
    float weight;
    int label;
} Pair;

typedef float Real;

#ifndef STEP
#define STEP 1
#endif

kernel void add(global const float* in, global float* out, float amount, uint count) {
    if (get_global_id(0) < count) {
        out[get_global_id(0)] += in[get_global_id(0)] + amount * STEP;
    }
}

kernel void shift(global float3* points, float3 by, Real factor) {
    points[get_global_id(0)] = points[get_global_id(0)] * factor + by;
}

kernel void relabel(global Pair* pairs, Pair extra, local int* tile) {
    tile[get_local_id(0)] = pairs[get_global_id(0)].label;
    barrier(CLK_LOCAL_MEM_FENCE);
    pairs[get_global_id(0)].label = tile[get_local_size(0) - 1 - get_local_id(0)] + extra.label;
}

kernel void locate(global int2* places) {
    const size_t at = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + get_global_id(0);
    places[at] = (int2)(get_global_id(0), get_global_id(1));
}

kernel void halve(global half* out) {
    vstore_half(get_global_id(0) * 0.5f, get_global_id(0), out);
}

kernel void corner(global const float* vertices, global const uint* triangles, global float* out) {
    vstore3(vload3(triangles[3 * get_global_id(0) + 2], vertices), get_global_id(0), out);
}

// Never ends on a value that it has written itself.
kernel void greet(global volatile int* once) {
    printf("hello from %d\n", (int)get_global_id(0));
    while (*once != 0) {
    }
    *once = 1;
}
