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

/// The first work-item takes `rounds` steps of a random generator, so that the launch lasts.
kernel void linger(global uint* out, uint rounds) {
    if (get_global_id(0) == 0) {
        uint state = 1;
        for (uint round = 0; round < rounds; ++round) {
            state = state * 48271u + (state >> 31);
        }
        out[0] = state;
    }
}
