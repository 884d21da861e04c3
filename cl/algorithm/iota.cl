// The indices that a sort carries along in place of elements that are too large to move in every pass.
#include "common.cl"

/// Sets indices[i] to i.
kernel FIXED_GROUP void iota(global uint* indices, ulong count, ulong chunk_size) {
    const Span chunk = own_chunk(count, chunk_size);
    for (ulong at = chunk.begin + item_id(); at < chunk.end; at += GROUP) {
        indices[at] = at;
    }
}
