kernel void scale(global float* xyz, uint count, float factor) {
    const size_t i = get_global_id(0);
    if (i < count) {
        vstore3(factor * vload3(i, xyz), i, xyz);
    }
}
