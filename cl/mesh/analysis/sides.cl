// The side of an open sheet on which a point lies.
#include "../device/surface.cl"

INLINE float3 outward_normal(Surface surface, global const char* facing, uint triangle) {
    return normal_of(surface.vertices, surface.triangles, triangle) * (float)facing[triangle];
}

/// A triangle without area lies along a line, with its longest side facing the other two. This is the way through it.
INLINE uint side_facing(Surface surface, uint side) {
    const Corners t = corners_of(surface, side);
    return bvh_largest_magnitude(t.c - t.b) >= bvh_largest_magnitude(t.a - t.c) ? next_side(side)
                                                                                : next_side(next_side(side));
}

/// The normal of the first triangle with area that lies beyond `side`, or zero.
INLINE float3 normal_beyond(Surface surface, global const char* facing, uint side) {
    for (int step = 0; step < 8; ++step) {
        side = surface.across[side];
        if (side == NONE) {
            break;
        }
        const float3 normal = outward_normal(surface, facing, side / 3);
        if (!is_zero(normal)) {
            return normal;
        }
        side = side_facing(surface, side);
    }
    return 0;
}

/// For a point on a triangle without area: the sum of the normals on both sides of its line.
INLINE float3 normal_around(Surface surface, global const char* facing, uint side) {
    const uint through = side_facing(surface, side);
    const uint neighbour = surface.across[through];
    // A collapsed triangle is nobody's neighbour, so its own neighbour leads on to the real triangle beyond.
    const bool is_one_way = neighbour != NONE && surface.across[neighbour] != through;
    return normal_beyond(surface, facing, through) +
           normal_beyond(surface, facing, is_one_way ? neighbour : side_facing(surface, through));
}

/// Of the two sides of a triangle that meet at `vertex`, the one that is not `side`.
INLINE uint other_side_at(Surface surface, uint side, uint vertex) {
    return surface.triangles[side] == vertex ? next_side(next_side(side)) : next_side(side);
}

/// `side` may start or end at the vertex.
INLINE float3 share_of_normal(Surface surface, global const char* facing, uint side, uint vertex) {
    const uint corner = surface.triangles[side] == vertex ? side : next_side(side);
    return corner_normal(edges_of(corners_of(surface, corner))) * (float)facing[side / 3];
}

/// The last vertex that had very many triangles around it, and its normal.
typedef struct {
    uint vertex;
    float3 normal;
} Hub;

/// Sums the normals around the vertex where `side` starts: one way round and, if that meets a rim, the other way too.
/// Few closest points are vertices, so this takes less time than having all the normals ready.
INLINE float3 normal_at_vertex(Surface surface, global const char* facing, uint side, Hub* hub) {
    const uint vertex = surface.triangles[side];
    if (vertex == hub->vertex) {
        return hub->normal;
    }
    if (is_collapsed(vload3(side / 3, surface.triangles))) {
        side = surface.across[side] != NONE ? surface.across[side] : surface.across[next_side(next_side(side))];
        if (side == NONE) {
            return 0;
        }
    }
    float3 sum = share_of_normal(surface, facing, side, vertex);
    uint steps = 0;
    uint way_out = side;
    for (uint sense = 0; sense < 2;) {
        const uint way_in = surface.across[way_out];
        if (way_in == NONE || surface.across[way_in] != way_out) {
            way_out = other_side_at(surface, side, vertex);
            ++sense;
        } else if (way_in / 3 == side / 3) {
            break;
        } else {
            sum += share_of_normal(surface, facing, way_in, vertex);
            way_out = other_side_at(surface, way_in, vertex);
            ++steps;
        }
    }
    if (steps > 64) {
        *hub = (Hub){vertex, sum};
    }
    return sum;
}

/// Baerentzen and Aanaes's angle-weighted pseudonormal: every point that is closest to the feature lies in front of
/// the surface if and only if it is on this vector's side.
INLINE float3 pseudonormal(Surface surface, global const char* facing, Feature feature, Hub* hub) {
    if (feature.kind == VERTEX) {
        return normal_at_vertex(surface, facing, feature.side, hub);
    }
    const float3 face = outward_normal(surface, facing, feature.side / 3);
    if (is_zero(face)) {
        return normal_around(surface, facing, feature.side);
    }
    return feature.kind == EDGE ? face + normal_beyond(surface, facing, feature.side) : face;
}

/// Marks the points whose closest triangle is not part of a solid, and faces away from them. A point in the plane of
/// an open rim is in front.
kernel void find_behind(global const float* points, global const BvhHit* hits, uint count, global const float* vertices,
                        global const uint* triangles, global const uint* across, global const uchar* on_boundary,
                        global const char* facing, global const char* weights, global uchar* is_negative) {
    const Surface surface = {vertices, triangles, across, on_boundary};
    Hub hub = {NONE};
    FOR_SHARE(i, count) {
        const uint upcoming = hits[min(i + LOOK_AHEAD, count - 1)].triangle;
        fetch_ahead(triangles + 3 * (size_t)(upcoming != BVH_MISS ? upcoming : 0));
        const BvhHit hit = hits[i];
        if (hit.triangle == BVH_MISS || weights[hit.triangle] != 0) {
            continue;
        }
        const Feature feature = feature_at(hit);
        const float3 offset = offset_from(corners_of(surface, 3 * hit.triangle), hit, load_point(points, i));
        const float height = dot_product(offset, pseudonormal(surface, facing, feature, &hub));
        // Beyond a boundary, rounding alone must not choose the side.
        if (height < 0 && (height < -0x1p-18f * hit.distance || !is_on_boundary(surface, feature))) {
            is_negative[i] = 1;
        }
    }
}
