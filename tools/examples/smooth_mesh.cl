// Moves each vertex part of the way to the mean of its neighbours. The boundary stays where it is.
kernel void relax(global const float* positions, global const uint* ring_starts, global const uint* ring_vertices,
                  global const uchar* on_boundary, uint count, float step, global float* relaxed) {
    const size_t vertex = get_global_id(0);
    if (vertex < count) {
        const uint first = ring_starts[vertex];
        const uint end = on_boundary[vertex] ? first : ring_starts[vertex + 1];
        const float3 position = vload3(vertex, positions);
        float3 pull = 0;
        for (uint i = first; i < end; ++i) {
            pull += (vload3(ring_vertices[i], positions) - position) / (end - first);
        }
        vstore3(position + step * pull, vertex, relaxed);
    }
}
