typedef struct {
    float weight;
    int label;
} Pair;

kernel void add(global const int* in, global int* out, int amount) {
    out[get_global_id(0)] = in[get_global_id(0)] + amount;
}

kernel void negate(global int* base, ulong offset) {
    base[offset + get_global_id(0)] *= -1;
}

kernel void shape(global unsigned int* seen) {
    for (uint axis = 0; axis < 3; ++axis) {
        if (get_global_id(axis) != get_global_offset(axis)) {
            return;
        }
    }
    for (uint axis = 0; axis < 3; ++axis) {
        seen[axis] = get_global_size(axis);
        seen[3 + axis] = get_local_size(axis);
        seen[6 + axis] = get_global_offset(axis);
    }
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* values, local int* tile) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[3 - get_local_id(0)];
}

kernel void numbers(global float* out, uchar narrow, long wide, float real) {
    vstore3((float3)(narrow, wide, real), 0, out);
}

kernel void compose(global float3* out, constant Pair* pairs, Pair extra, float3 point) {
    *out = point * pairs->weight * extra.weight + (float)(pairs->label + extra.label);
}

kernel void poke(global int* values, int at) {
    values[at] = 0;
}

kernel void poke_in_place(global uchar* base, ulong offset, int at) {
    base[offset + at] = 0;
}

kernel void scale(global const float* in, global float* out, float factor) {
    out[get_global_id(0)] = in[get_global_id(0)] * factor;
}
