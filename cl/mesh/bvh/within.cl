// The module for all the points within a radius.
#include "ball.cl"
#include "share.cl"

/// Takes the queries in `order`, unless that is null. Without `found` to fill, it counts each one's points in
/// `offsets`.
kernel void points_within(global const float* tree, global const float* centres, ulong centres_offset,
                          global const uint* order, uint count, float radius, global BvhNearPoint* found,
                          global ulong* offsets) {
    FOR_SHARE(position, count) {
        const uint query = order ? order[position] : position;
        BvhBall ball;
        bvh_start_ball(&ball, tree, vload3(query, centres + centres_offset), radius);
        uint listed = 0;
        for (BvhNearPoint point; bvh_next_in_ball(&ball, tree, &point); ++listed) {
            if (found) {
                found[offsets[query] + listed] = point;
            }
        }
        if (!found) {
            offsets[query] = listed;
        }
    }
}
