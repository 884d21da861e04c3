// Keeps the elements whose flag, of type FLAG, is not zero.
#include "common.cl"

INLINE bool is_kept(global const FLAG* flags, ulong index) {
    return flags[index] != 0;
}

#include "compaction.cl"
