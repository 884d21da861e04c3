// The signed distance to a torus, at the centre of each cell of a grid over the unit cube.
kernel void bake(global float* distances) {
    const int3 cell = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    const int side = get_global_size(0);
    const float3 point = (convert_float3(cell) + 0.5f) / side - 0.5f;
    distances[(cell.z * side + cell.y) * side + cell.x] = length((float2)(length(point.xy) - 0.3f, point.z)) - 0.1f;
}

kernel void sample(read_only image3d_t field, sampler_t sampler, global const float* points, global float* distances) {
    const size_t i = get_global_id(0);
    distances[i] = read_imagef(field, sampler, (float4)(vload3(i, points), 0)).x;
}
