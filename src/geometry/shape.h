// Boxes and capsules, turned any way.
#pragma once

#include "geometry/bounds.h"

#include <wits/draw.h>

/// Every shape is a box with rounded edges: a box has no radius, and a capsule's box is its axis.
typedef struct wt_shape {
    wits_vec3 center;
    wits_vec3 axes[3]; // of unit length
    float half[3];     // along each axis, without the radius
    float radius;
} wt_shape;

/// Of unit length. All zeros gives no rotation.
wits_quat wt_unit_quat(wits_quat rotation);

wt_shape wt_box_shape(wits_vec3 center, wits_vec3 sides, wits_quat rotation);
/// `height` is from tip to tip.
wt_shape wt_capsule_shape(wits_vec3 center, float radius, float height, wits_quat rotation);

/// Corner 0 to 7, without the radius: bit n picks the side along axis n. A capsule's ends are 0 and 7.
wits_vec3 wt_shape_corner(const wt_shape *shape, uint32_t corner);
/// The twelve triangles of a box, by those corners, facing outwards.
extern const uint32_t wt_box_triangles[36];
wits_bounds wt_shape_bounds(const wt_shape *shape);
bool wt_shape_contains(const wt_shape *shape, wits_vec3 point);
/// The point of the shape nearest to `point`, which is that point itself inside.
wits_vec3 wt_shape_nearest(const wt_shape *shape, wits_vec3 point);

/// The shape from above, without the radius: a convex outline of 1 to 8 points that turns left (from +x
/// towards +z). Returns how many.
uint32_t wt_shape_outline(const wt_shape *shape, wt_vec2 outline[8]);

/// Where the segment first meets the shape, from 0 (also when it starts inside) to 1.
bool wt_shape_cast(const wt_shape *shape, wits_vec3 from, wits_vec3 to, float *share, wits_vec3 *normal);

/// Outlines the shape's shadow at height `y`, and fills it at an opacity of `fill`.
void wt_draw_shape(wits_drawing *drawing, const wt_shape *shape, float y, wits_layer layer, wits_color color,
                   float fill);
