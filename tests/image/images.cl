kernel void sample(read_only image2d_t image, sampler_t sampler, float x, global float* out) {
    *out = read_imagef(image, sampler, (float2)(x, 0.5f)).x;
}

kernel void add_slices(read_only image3d_t first, read_only image3d_t second, write_only image2d_t sum) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(sum, at, read_imagef(first, (int4)(at, 0, 0)) + read_imagef(second, (int4)(at, 1, 0)));
}

kernel void copy(read_only image2d_t in, write_only image2d_t out) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, at));
}

kernel void layered(read_only image2d_array_t layers) {}
