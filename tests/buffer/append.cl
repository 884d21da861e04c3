#include "clbuf/append.cl"

kernel void split(global const int* values, APPEND_BUFFER(int, even), APPEND_BUFFER(int, odd_twice)) {
    const int value = values[get_global_id(0)];
    if (value % 2 == 0) {
        APPEND(even, value);
    } else {
        const uint slot = APPEND_SLOT(odd_twice);
        if (slot != APPEND_FULL) {
            vstore2((int2)(value, value), slot, odd_twice);
        }
    }
}

kernel void count_calls(global int* calls, APPEND_BUFFER(int, out)) {
    APPEND(out, atomic_inc(calls));
}
