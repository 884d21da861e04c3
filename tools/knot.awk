# Prints a tube around a trefoil knot as an OBJ file, with `rings` x `sides` quads.
# With flaws=1 it has the dents, swellings and ripple of a made part.

function centre(t, p) {
    p[1] = 10 * (sin(t) + 2 * sin(2 * t))
    p[2] = 10 * (cos(t) - 2 * cos(2 * t))
    p[3] = -10 * sin(3 * t)
}

function spot(t, angle, at_t, at_angle, width) {
    return exp(-((t - at_t) / width) ^ 2 + 1.5 * (cos(angle - at_angle) - 1))
}

function flaw(t, angle) {
    return 0.8 * spot(t, angle, 0.9, 1.4, 0.2) - 0.8 * spot(t, angle, 3.1, 1.6, 0.22) + \
           0.7 * spot(t, angle, 4.2, 4.6, 0.25) - 0.7 * spot(t, angle, 5.3, 5, 0.18) + \
           0.5 * spot(t, angle, 5.4, 1.6, 0.12) + 0.1 * sin(7 * t + angle) + 0.04 * sin(40 * t)
}

BEGIN {
    turn = 8 * atan2(1, 1)
    for (ring = 0; ring < rings; ring++) {
        t = turn * ring / rings
        centre(t, here)
        centre(t + 1e-4, ahead)
        dx = ahead[1] - here[1]; dy = ahead[2] - here[2]; dz = ahead[3] - here[3]
        level = sqrt(dx * dx + dy * dy)
        step = sqrt(level * level + dz * dz)
        for (side = 0; side < sides; side++) {
            angle = turn * side / sides
            radius = 5.5 + flaws * flaw(t, angle)
            outward = radius * cos(angle) / level
            upward = radius * sin(angle) / (level * step)
            printf "v %.5f %.5f %.5f\n", here[1] - outward * dy - upward * dx * dz,
                   here[2] + outward * dx - upward * dy * dz, here[3] + upward * level * level
        }
    }
    for (ring = 0; ring < rings; ring++) {
        first = ring * sides + 1
        following = (ring + 1) % rings * sides + 1
        for (side = 0; side < sides; side++) {
            print "f", first + side, first + (side + 1) % sides, following + (side + 1) % sides, following + side
        }
    }
}
