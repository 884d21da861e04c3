kernel void square(global float* values) {
    values[get_global_id(0)] *= values[get_global_id(0)];
}
