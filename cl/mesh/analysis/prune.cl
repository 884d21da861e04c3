#include "../device/parallel.cl"

kernel void mark_above(global const float* bounds, uint count, float threshold, global uchar* is_above) {
    FOR_SHARE(i, count) {
        is_above[i] = bounds[i] > threshold;
    }
}
