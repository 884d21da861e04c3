#ifndef RADIUS
#define RADIUS 1
#endif

// Replaces each sample by the mean of its neighbourhood.
kernel void smooth(global const float* in, global float* out, int count) {
    const int i = get_global_id(0);
    if (i < count) {
        float sum = 0;
        for (int k = -RADIUS; k <= RADIUS; ++k) {
            sum += in[clamp(i + k, 0, count - 1)];
        }
        out[i] = sum / (2 * RADIUS + 1);
    }
}
