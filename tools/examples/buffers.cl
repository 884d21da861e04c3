#include "clbuf/append.cl"

kernel void find_above(global const float* values, uint count, float limit, APPEND_BUFFER(uint, found)) {
    const uint i = get_global_id(0);
    if (i < count && values[i] > limit) {
        APPEND(found, i);
    }
}
