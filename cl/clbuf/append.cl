// Output whose size is not known beforehand. The host launches with clbuf::launch_appending and clbuf::append_to.
#pragma once

/// Declares the parameters that one append_to() argument binds to.
#define APPEND_BUFFER(Type, name) global Type *name, volatile global uint *name##_counter, uint name##_capacity

/// Claims the next element. Gives its index, or APPEND_FULL, and then the host launches again with more room.
#define APPEND_SLOT(name) clbuf_append_slot(name##_counter, name##_capacity)
#define APPEND_FULL UINT_MAX

/// Appends one value.
#define APPEND(name, value)                                                                                            \
    do {                                                                                                               \
        const uint clbuf_slot = APPEND_SLOT(name);                                                                     \
        if (clbuf_slot != APPEND_FULL) {                                                                               \
            name[clbuf_slot] = (value);                                                                                \
        }                                                                                                              \
    } while (0)

static inline __attribute__((always_inline)) uint clbuf_append_slot(volatile global uint* counter, uint capacity) {
    const uint slot = atomic_inc(counter);
    if (slot == UINT_MAX) {
        atomic_inc(counter + 1); // the count has wrapped around
    }
    return slot < capacity ? slot : APPEND_FULL;
}
