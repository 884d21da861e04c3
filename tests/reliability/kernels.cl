kernel void mix_in(global const uint* in, global uint* out, uint count, uint salt) {
    if (get_global_id(0) < count) {
        out[get_global_id(0)] = 3 * in[get_global_id(0)] + salt;
    }
}

kernel void mix_in_place(global const uint* in, ulong in_offset, global uint* out, ulong out_offset, uint count,
                         uint salt) {
    if (get_global_id(0) < count) {
        out[out_offset + get_global_id(0)] = 3 * in[in_offset + get_global_id(0)] + salt;
    }
}
