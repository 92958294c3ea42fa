// Exact tests on points of an integer lattice, seen from above. Left turns from +x towards +z.
#pragma once

#include "base/math.h"

/// No coordinate is further from zero.
#define WT_LATTICE_LIMIT (1 << 24)

typedef struct wt_point {
    int32_t x, z;
} wt_point;

static inline bool wt_same_point(wt_point a, wt_point b)
{
    return a.x == b.x && a.z == b.z;
}

/// Twice the area of the triangle: positive when `c` lies to the left of the line from `a` to `b`.
static inline int64_t wt_orient(wt_point a, wt_point b, wt_point c)
{
    return (int64_t)(b.x - a.x) * (c.z - a.z) - (int64_t)(b.z - a.z) * (c.x - a.x);
}

/// (b - a) . (c - a)
static inline int64_t wt_point_dot(wt_point a, wt_point b, wt_point c)
{
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.z - a.z) * (c.z - a.z);
}

static inline bool wt_opposite_signs(int64_t a, int64_t b)
{
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

/// Whether the segments cross at one point that is an end of neither.
static inline bool wt_segments_cross(wt_point a, wt_point b, wt_point c, wt_point d)
{
    return wt_opposite_signs(wt_orient(a, b, c), wt_orient(a, b, d)) &&
           wt_opposite_signs(wt_orient(c, d, a), wt_orient(c, d, b));
}

/// Whether `d` lies strictly inside the circle through `a`, `b` and `c`, which turn left.
bool wt_in_circle(wt_point a, wt_point b, wt_point c, wt_point d);

/// The point whose pixel holds the crossing of two segments that cross, in whatever order they are given.
/// The pixel of a point reaches half a unit each way, and includes its low sides but not its high ones.
wt_point wt_crossing(wt_point a, wt_point b, wt_point c, wt_point d);

/// Whether the segment passes through the pixel of `p`.
bool wt_meets_pixel(wt_point a, wt_point b, wt_point p);
