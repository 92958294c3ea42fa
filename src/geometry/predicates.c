// The exact values here need over 100 bits. A double comes near, and where that is not near enough, what is
// left to learn is small, so arithmetic that wraps at 64 bits gives it exactly.
#include "geometry/predicates.h"

bool wt_in_circle(wt_point a, wt_point b, wt_point c, wt_point d)
{
    int64_t lift_a = wt_point_dot(d, a, a), lift_b = wt_point_dot(d, b, b), lift_c = wt_point_dot(d, c, c);
    int64_t bc = wt_orient(d, b, c), ca = wt_orient(d, c, a), ab = wt_orient(d, a, b);
    double near = (double)lift_a * (double)bc + (double)lift_b * (double)ca + (double)lift_c * (double)ab;
    if (near > 1e18 || near < -1e18)
        return near > 0;
    uint64_t exact =
        (uint64_t)lift_a * (uint64_t)bc + (uint64_t)lift_b * (uint64_t)ca + (uint64_t)lift_c * (uint64_t)ab;
    return exact != 0 && exact >> 63 == 0;
}

// length * part / whole, rounded to the nearest, and halves up. `whole` is positive.
static int32_t rounded_share(int32_t length, int64_t part, int64_t whole)
{
    int32_t guess = wt_round_int((double)length * (double)part / (double)whole);
    uint64_t rest =
        2 * ((uint64_t)length * (uint64_t)part - (uint64_t)guess * (uint64_t)whole) + (uint64_t)whole;
    if (rest >> 63)
        return guess - 1;
    return guess + (rest >= 2 * (uint64_t)whole);
}

wt_point wt_crossing(wt_point a, wt_point b, wt_point c, wt_point d)
{
    int64_t part = wt_orient(c, d, a), whole = part - wt_orient(c, d, b);
    if (whole < 0) {
        part = -part;
        whole = -whole;
    }
    return (wt_point){a.x + rounded_share(b.x - a.x, part, whole),
                      a.z + rounded_share(b.z - a.z, part, whole)};
}

bool wt_meets_pixel(wt_point a, wt_point b, wt_point p)
{
    if (p.x < wt_min_int(a.x, b.x) || p.x > wt_max_int(a.x, b.x) || p.z < wt_min_int(a.z, b.z) ||
        p.z > wt_max_int(a.z, b.z))
        return false;
    int64_t dx = b.x - a.x, dz = b.z - a.z;
    int64_t side = 2 * wt_orient(a, b, p), reach = (dx < 0 ? -dx : dx) + (dz < 0 ? -dz : dz);
    // A line that only grazes the pixel meets it if it does so at the low corner.
    return (side < reach && side > -reach) || side == dx - dz;
}
