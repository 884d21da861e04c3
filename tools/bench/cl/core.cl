kernel void scale(global float* values, uint count, float factor) {
    if (get_global_id(0) < count) {
        values[get_global_id(0)] *= factor;
    }
}

kernel void add(global const float* first, global const float* second, global float* sum) {
    sum[get_global_id(0)] = first[get_global_id(0)] + second[get_global_id(0)];
}

// Takes as long as `rounds` says. Each round is one step of a linear congruential generator.
kernel void churn(global const uint* in, global uint* out, uint rounds) {
    uint value = in[get_global_id(0)];
    for (uint round = 0; round < rounds; ++round) {
        value = (value ^ round) * 1664525u + 1013904223u;
    }
    out[get_global_id(0)] = value;
}
