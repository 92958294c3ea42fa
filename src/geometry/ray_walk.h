// A segment's walk through box trees and triangles. The kernels are in ray_walk.inl.
//
// Places along a segment are shares of it, from 0 to 1. The triangle test is that of Woop, Benthin and Wald,
// "Watertight ray/triangle intersection" (2013): corners are sheared so that the ray is a point, and two
// triangles compute the very same number for the edge that they share, so nothing slips between them.
#pragma once

#include "geometry/mesh_tree.h"

// A walk is quick only while the segment stays in registers, and that needs its kernels inlined and unrolled.
#if defined(WT_GNU_C)
#define WT_FORCED __attribute__((always_inline))
#define WT_UNROLL _Pragma("GCC unroll 3")
#else
#define WT_FORCED
#define WT_UNROLL
#endif

/// A segment, made ready for many tests.
typedef struct wt_ray_span {
    float from[3], travel[3];
    float enter_rate[3], leave_rate[3]; // shares to the metre, erring towards a longer stay in a box
    uint32_t enter_plane[3];            // of a node; the other of its pair is where the segment leaves
} wt_ray_span;

typedef struct wt_ray_walk {
    const wt_tree_node *nodes;
    const wt_triangle_pack *packs; // null unless the leaves are packs
    uint32_t waiting;
    uint32_t children[WT_TREE_STACK];
    float entries[WT_TREE_STACK]; // where the segment enters each; an unordered walk does not keep them
} wt_ray_walk;

WT_INLINE void wt_ray_span_set(wt_ray_span *segment, uint32_t axis, float from, float to)
{
    float travel = to - from, rate = 1 / (fabsf(travel) > 1e-30f ? travel : 1e-30f);
    segment->from[axis] = from;
    segment->travel[axis] = travel;
    segment->enter_rate[axis] = rate * (1 - 4 * FLT_EPSILON);
    segment->leave_rate[axis] = rate * (1 + 4 * FLT_EPSILON);
    segment->enter_plane[axis] = 2 * axis + (rate < 0);
}

WT_INLINE wt_ray_span wt_ray_span_of(wits_vec3 from, wits_vec3 to)
{
    wt_ray_span segment;
    wt_ray_span_set(&segment, 0, from.x, to.x);
    wt_ray_span_set(&segment, 1, from.y, to.y);
    wt_ray_span_set(&segment, 2, from.z, to.z);
    return segment;
}

WT_INLINE void wt_ray_walk_begin(wt_ray_walk *walk, const wt_box_tree *tree, const wt_triangle_pack *packs)
{
    walk->packs = packs;
    walk->nodes = tree->nodes.items;
    walk->waiting = tree->nodes.count > 0;
    walk->children[0] = 0;
    walk->entries[0] = 0;
}

/// Sends for a child's memory as soon as it is known to be needed, so that the waits for several overlap.
WT_INLINE uint32_t wt_ray_walk_fetch(const wt_ray_walk *walk, uint32_t child)
{
    if (!walk->packs)
        return child;
    const char *start = child < WT_TREE_LEAF ? (const char *)&walk->nodes[child]
                                             : (const char *)&walk->packs[child - WT_TREE_LEAF];
    WT_PREFETCH(start);
    WT_PREFETCH(start + 64);
    WT_PREFETCH(start + 128);
    WT_PREFETCH(start + 192);
    WT_PREFETCH(start + (child < WT_TREE_LEAF ? 192 : 256));
    return child;
}

/// Settles a lane whose products rounded to a tie. In doubles they are exact.
static inline bool wt_surrounds_origin(float x[3][WT_TREE_WIDTH], float y[3][WT_TREE_WIDTH], uint32_t lane)
{
    bool left = false, right = false;
    for (uint32_t a = 0, b = 2; a < 3; b = a++) {
        double side = (double)x[a][lane] * y[b][lane] - (double)y[a][lane] * x[b][lane];
        left |= side > 0;
        right |= side < 0;
    }
    return left != right;
}
