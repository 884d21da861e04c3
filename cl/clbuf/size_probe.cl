// Built after a module's own text, to learn the sizes of the typedefs and structs that its kernels take.
// Its names are all prefixed, because that text's macros are still in force.

#ifndef CLBUF_SIZES
#define CLBUF_SIZES sizeof(int)
#endif

kernel void clbuf_size_probe(global ulong* clbuf_results) {
    const ulong clbuf_sizes[] = {CLBUF_SIZES};
    for (size_t clbuf_index = 0; clbuf_index < sizeof clbuf_sizes / sizeof(ulong); ++clbuf_index) {
        clbuf_results[clbuf_index] = clbuf_sizes[clbuf_index];
    }
}
